package dev.weft.processor.target.jvm;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.cpu.DenseLoop;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Routine;
import dev.weft.processor.ir.Stmt;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Adds a kernel's Java to its {@code KernelCode} class: the program, its routines and tables, and its local lengths. */
public final class JavaPrinter {
    private final KernelIr kernel;
    private final JavaProgram program;
    private final TypeSpec.Builder type;

    public JavaPrinter(KernelIr kernel, TypeSpec.Builder type) {
        this.kernel = kernel;
        this.type = type;
        program = new JavaProgram(kernel);
    }

    /** With an empty body, this is what planning a launch needs of a kernel that is not to run on {@code cpu}. */
    public JavaPrinter addSupport() {
        List<Expr> lengths =
                kernel.abi().localArrays().stream().map(program::length).toList();
        MemoryUse.in(kernel.body(), Memory.Space.CONSTANT::equals).forEach(this::table);
        Set<Routine> routines = Routine.calledBy(kernel.body());
        Routine.collect(lengths.stream().flatMap(Expr::walk), routines);
        routines.forEach(program.names()::of);

        type.addMethod(localLength(lengths));
        routines.forEach(this::routine);
        return this;
    }

    void addProgram(Optional<DenseLoop> dense) {
        type.addMethod(MethodSpec.methodBuilder("newCpuProgram")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PROTECTED)
                .returns(JavaProgram.PROGRAM)
                .addParameter(JavaProgram.LAUNCH, "launch")
                .addStatement("return new Program(launch)")
                .build());
        type.addType(program.write(dense));
    }

    private MethodSpec localLength(List<Expr> lengths) {
        JavaExpressions expressions = program.expressions(program.names());
        String which = program.names().fresh("array");
        StringBuilder code = new StringBuilder(LaunchNumbers.declare(lengths, kernel, expressions));
        for (int i = 0; i < lengths.size(); i++) {
            code.append("if (" + which + " == " + i + ") return " + expressions.write(lengths.get(i)) + ";\n");
        }
        return MethodSpec.methodBuilder("localLength")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PROTECTED)
                .returns(TypeName.LONG)
                .addParameter(TypeName.INT, which)
                .addParameter(ClassName.get("dev.weft.spi", "LaunchValues"), "launch")
                .addCode(JavaText.code(code.toString()))
                .addStatement("throw new $T($L)", IndexOutOfBoundsException.class, which)
                .build();
    }

    /** Writes a twin's guard as its {@code admits} method. */
    public static MethodSpec admits(KernelIr twin, Contract.Guard guard) {
        JavaExpressions expressions = new JavaExpressions(JavaText.names(), new Homes(List.of()));
        List<Expr> all = Stream.concat(guard.terms().stream().map(Stmt.Assign::value), guard.conditions().stream())
                .toList();
        StringBuilder code = new StringBuilder(LaunchNumbers.declare(all, twin, expressions));
        guard.terms()
                .forEach(term -> code.append("long " + expressions.variable(term.target()) + " = "
                        + expressions.write(term.value()) + ";\n"));
        guard.conditions()
                .forEach(test -> code.append("if (" + expressions.write(Exprs.not(test)) + ") return false;\n"));
        return MethodSpec.methodBuilder("admits")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PROTECTED)
                .returns(TypeName.BOOLEAN)
                .addParameter(JavaProgram.LAUNCH.peerClass("LaunchValues"), "launch")
                .addCode(JavaText.code(code + "return true;\n"))
                .build();
    }

    /** Each table is filled by a method of its own, since one initialiser could not hold them all. */
    private void table(Memory table) {
        String name = program.names().of(table);
        TypeName array = ArrayTypeName.of(JavaText.type(table.unit()));
        JavaExpressions expressions = program.expressions(program.names());
        String rows = table.contents().stream()
                .map(element -> expressions.write(element) + ",")
                .gather(Gatherers.windowFixed(8))
                .map(row -> "    " + String.join(" ", row) + "\n")
                .collect(Collectors.joining());
        String filler = program.names().fresh("table_" + name);
        type.addField(FieldSpec.builder(array, name, Modifier.PRIVATE, Modifier.STATIC, Modifier.FINAL)
                        .initializer("$L()", filler)
                        .build())
                .addMethod(MethodSpec.methodBuilder(filler)
                        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                        .returns(array)
                        .addCode(JavaText.code("return new " + array + " {\n" + rows + "};\n"))
                        .build());
    }

    private void routine(Routine routine) {
        Names names = program.names().nested();
        MethodSpec.Builder method = MethodSpec.methodBuilder(names.of(routine))
                .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                .returns(JavaText.type(routine.result().primitive()));
        routine.parameters()
                .forEach(parameter ->
                        method.addParameter(JavaText.type(parameter.type().primitive()), names.of(parameter)));
        JavaMethod writer =
                new JavaMethod(program, program.expressions(names), routine.body(), false, !routine.isLibrary());
        type.addMethod(
                method.addCode(writer.write(List.of(), "", routine.body())).build());
    }
}
