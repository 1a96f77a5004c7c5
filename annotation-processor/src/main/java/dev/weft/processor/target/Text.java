package dev.weft.processor.target;

import java.util.List;
import java.util.stream.Collectors;

/** An expression as source text, with how tightly it binds. C and Java agree on that. */
public record Text(String code, Binding binding) {
    /** From the loosest. */
    public enum Binding {
        CONDITIONAL,
        OR,
        AND,
        BITWISE,
        COMPARISON,
        SHIFT,
        ADDITIVE,
        MULTIPLICATIVE,
        PREFIX,
        PRIMARY
    }

    public static Text primary(String code) {
        return new Text(code, code.startsWith("-") ? Binding.PREFIX : Binding.PRIMARY);
    }

    public static Text call(String function, List<Text> arguments) {
        return primary(function + arguments.stream().map(Text::code).collect(Collectors.joining(", ", "(", ")")));
    }

    public static Text call(String function, Text... arguments) {
        return call(function, List.of(arguments));
    }

    public Text cast(String type) {
        return new Text("(" + type + ") " + atLeast(Binding.PREFIX), Binding.PREFIX);
    }

    public Text prefixed(String operator) {
        return new Text(operator + (code.startsWith("-") ? "(" + code + ")" : atLeast(Binding.PREFIX)), Binding.PREFIX);
    }

    /** Adds more parentheses than the grammar needs where people, and C compilers' warnings, expect them. */
    public Text infix(String operator, Text right) {
        Binding result = switch (operator) {
            case "*", "/", "%" -> Binding.MULTIPLICATIVE;
            case "+", "-" -> Binding.ADDITIVE;
            case "<<", ">>", ">>>" -> Binding.SHIFT;
            case "&", "|", "^" -> Binding.BITWISE;
            case "&&" -> Binding.AND;
            case "||" -> Binding.OR;
            default -> Binding.COMPARISON;
        };
        Binding operand = switch (result) {
            case MULTIPLICATIVE, SHIFT, BITWISE -> Binding.PREFIX;
            case ADDITIVE -> Binding.MULTIPLICATIVE;
            case COMPARISON -> Binding.ADDITIVE;
            default -> Binding.COMPARISON;
        };
        boolean chains = binding == result && result != Binding.COMPARISON && result != Binding.BITWISE;
        return new Text((chains ? code : atLeast(operand)) + " " + operator + " " + right.atLeast(operand), result);
    }

    public Text choose(Text ifTrue, Text ifFalse) {
        return new Text(
                atLeast(Binding.OR) + " ? " + ifTrue.atLeast(Binding.OR) + " : " + ifFalse, Binding.CONDITIONAL);
    }

    private String atLeast(Binding least) {
        return binding.compareTo(least) >= 0 ? code : "(" + code + ")";
    }

    @Override
    public String toString() {
        return code;
    }
}
