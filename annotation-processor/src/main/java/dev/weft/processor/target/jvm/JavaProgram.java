package dev.weft.processor.target.jvm;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.cpu.DenseLoop;
import dev.weft.processor.ir.Argument;
import dev.weft.processor.ir.Builtin;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelAbi;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.legalize.Positions;
import dev.weft.processor.target.GeneratedClass;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes a kernel as a {@code dev.weft.spi.CpuProgram}: a method for each section, and a field for what they share. */
final class JavaProgram {
    static final ClassName LAUNCH = ClassName.get("dev.weft.spi", "CpuLaunch");
    static final ClassName PROGRAM = ClassName.get("dev.weft.spi", "CpuProgram");

    private final KernelIr kernel;
    private final Positions positions;
    private final Homes homes;
    private final Names names = JavaText.names();
    private final JavaExpressions expressions;
    private final TypeSpec.Builder type = GeneratedClass.named("Program");
    private final MethodSpec.Builder constructor =
            MethodSpec.constructorBuilder().addParameter(LAUNCH, "launch");
    private final SortedMap<Integer, MethodSpec> sections = new TreeMap<>();
    private int sectionCount;

    JavaProgram(KernelIr kernel) {
        this.kernel = kernel;
        positions = Positions.serial(kernel);
        homes = new Homes(kernel.body());
        expressions = expressions(names);
        kernel.arrays().forEach(array -> names.of(array.memory()));
        kernel.words().forEach(names::of);
    }

    KernelAbi abi() {
        return kernel.abi();
    }

    Homes homes() {
        return homes;
    }

    Names names() {
        return names;
    }

    JavaExpressions expressions(Names scope) {
        return new JavaExpressions(scope, homes);
    }

    /** A local array's length, in terms of what {@link LaunchNumbers} can give. */
    Expr length(Memory memory) {
        return positions.expand(memory.length());
    }

    TypeSpec write(Optional<DenseLoop> dense) {
        type.addModifiers(Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL).addSuperinterface(PROGRAM);
        field(LAUNCH, "launch", "launch");
        Expr groupSize = positions.expand(Builtin.GROUP_SIZE.query());
        Set<Memory> memories = MemoryUse.all(kernel.body());
        Stream<Expr> lengths =
                memories.stream().filter(memory -> memory.space().isLocal()).map(this::length);
        Stream<Expr> used = Stream.concat(
                Stream.concat(
                                Stream.of(
                                        groupSize,
                                        Builtin.SUB_GROUP_SIZE.query(),
                                        kernel.contract().from(),
                                        kernel.contract().to()),
                                lengths)
                        .flatMap(Expr::walk),
                Stmts.expressions(kernel.body()));
        for (LaunchNumbers.Value value : LaunchNumbers.neededBy(used, kernel, expressions)) {
            field(JavaText.type(value.type().primitive()), value.name(), value.source());
        }
        String items = expressions.write(groupSize).code();
        memories.forEach(memory -> memory(memory, items));
        for (Variable variable : homes.fields()) {
            TypeName element = JavaText.type(variable.type().primitive());
            if (homes.isPerItem(variable)) {
                field(ArrayTypeName.of(element), names.of(variable), "new " + element + "[" + items + "]");
            } else {
                type.addField(element, names.of(variable), Modifier.PRIVATE);
            }
        }
        type.addField(TypeName.LONG, "groupY", Modifier.PRIVATE)
                .addField(TypeName.LONG, "groupZ", Modifier.PRIVATE)
                .addField(TypeName.INT, "jump", Modifier.PRIVATE);
        List<MethodSpec> run = new RunMethods(this, kernel).write(items, dense);
        return type.addMethod(constructor.build())
                .addMethods(run)
                .addMethods(sections.values())
                .build();
    }

    void memory(Memory memory, String items) {
        TypeName array = ArrayTypeName.of(JavaText.type(memory.unit()));
        String name = names.of(memory);
        if (memory.isGlobal()) {
            List<Argument.Array> arrays = kernel.arrays();
            int index = arrays.stream().map(Argument.Array::memory).toList().indexOf(memory);
            int offset = kernel.words().indexOf(arrays.get(index).offset());
            field(array, name, "(" + array + ") launch.storage(" + index + ")");
            field(TypeName.INT, expressions.start(memory), LaunchNumbers.word(Type.INT, offset));
        } else if (memory.space() != Memory.Space.CONSTANT) {
            Expr units = Exprs.binary(Op.MULTIPLY, length(memory).toInt(), Exprs.ofInt(memory.unitsPerElement()));
            boolean perItem = homes.isPerItem(memory);
            field(
                    perItem ? ArrayTypeName.of(array) : array,
                    name,
                    "new " + memory.unit().keyword() + (perItem ? "[" + items + "]" : "") + "["
                            + expressions.write(units) + "]");
        }
    }

    void alias(Memory alias, Memory array) {
        field(ArrayTypeName.of(JavaText.type(array.unit())), names.of(alias), names.of(array));
    }

    private void field(TypeName fieldType, String name, String value) {
        type.addField(fieldType, name, Modifier.PRIVATE, Modifier.FINAL);
        constructor.addCode(JavaText.code("this." + name + " = " + value + ";\n"));
    }

    /** Adds the section's method, which runs the items from {@code first} to {@code end}, and returns its name. */
    String method(Stmt.Section section, boolean callerHasItem) {
        int number = ++sectionCount;
        Stmt.Repeat repeat = section.repeat();
        boolean hasItem = repeat == Stmt.Repeat.ONCE ? callerHasItem : repeat != Stmt.Repeat.EACH_SUB_GROUP;
        String heading = switch (repeat) {
            case EACH_ITEM -> "for (int item = first; item < end; item++)";
            case EACH_SUB_GROUP ->
                "for (end = Math.min(count, subGroupSize); first < count; first = end, end = Math.min(count, end + subGroupSize))";
            case FIRST_ITEM, ONCE -> "";
        };
        List<String> introduction = repeat == Stmt.Repeat.EACH_SUB_GROUP
                ? List.of("int count = end;")
                : hasItem && heading.isEmpty() ? List.of("int item = first;") : List.of();
        String name = switch (repeat) {
                    case EACH_ITEM -> "eachItem";
                    case EACH_SUB_GROUP -> "eachSubGroup";
                    case FIRST_ITEM -> "decide";
                    case ONCE -> "part";
                }
                + number;
        JavaMethod writer = new JavaMethod(this, expressions, section.body(), hasItem, true);
        CodeBlock code = writer.write(introduction, heading, section.body());
        sections.put(
                number,
                MethodSpec.methodBuilder(name)
                        .addModifiers(Modifier.PRIVATE)
                        .returns(writer.jumpsOut() ? TypeName.INT : TypeName.VOID)
                        .addParameter(TypeName.LONG, "groupX")
                        .addParameter(TypeName.INT, "first")
                        .addParameter(TypeName.INT, "end")
                        .addCode(code)
                        .build());
        return name;
    }
}
