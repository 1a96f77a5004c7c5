package dev.weft.processor.target.jvm;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import dev.weft.processor.ir.Names;
import dev.weft.processor.model.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/** Turns the emitter's plain text into JavaPoet's code, which imports the few classes that it names. */
final class JavaText {
    private static final Map<String, ClassName> CLASSES = Map.of(
            "Math", ClassName.get(Math.class),
            "Integer", ClassName.get(Integer.class),
            "Long", ClassName.get(Long.class),
            "Float", ClassName.get(Float.class),
            "Double", ClassName.get(Double.class),
            "FloatMath", ClassName.get("dev.weft", "FloatMath"),
            "DoubleMath", ClassName.get("dev.weft", "DoubleMath"),
            "CpuAccess", ClassName.get("dev.weft.spi", "CpuAccess"));
    private static final Pattern CLASS =
            Pattern.compile("(?<!// )\\b(" + String.join("|", CLASSES.keySet()) + ")(?=\\.)");

    /** What generated methods call their own parameters and fields, and the packages that they might name. */
    private static final Pattern RESERVED = Pattern.compile(
            "CODE|launch|item|first|end|jump|count|yield|java|dev|(size|groupSize|groupCount|group)[XYZ]|subGroupSize|[A-Z][a-z]\\w*");

    private JavaText() {}

    static Names names() {
        return new Names(
                name -> SourceVersion.isKeyword(name) || (RESERVED.matcher(name).matches() && !name.contains("_")));
    }

    static CodeBlock code(String text) {
        List<Object> classes = new ArrayList<>();
        String format = CLASS.matcher(text).replaceAll(match -> {
            classes.add(CLASSES.get(match.group()));
            return "\\$T";
        });
        return CodeBlock.of(format, classes.toArray());
    }

    static TypeName type(Primitive primitive) {
        return switch (primitive) {
            case BOOLEAN -> TypeName.BOOLEAN;
            case BYTE -> TypeName.BYTE;
            case SHORT -> TypeName.SHORT;
            case CHAR -> TypeName.CHAR;
            case INT -> TypeName.INT;
            case LONG -> TypeName.LONG;
            case FLOAT -> TypeName.FLOAT;
            case DOUBLE -> TypeName.DOUBLE;
        };
    }

    static String capitalised(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }
}
