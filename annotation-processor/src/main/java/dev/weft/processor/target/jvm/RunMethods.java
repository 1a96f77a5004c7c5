package dev.weft.processor.target.jvm;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import dev.weft.processor.cpu.DenseLoop;
import dev.weft.processor.cpu.StagedStore;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes {@code CpuProgram.run}: a loop over groups, or over the items of a row. */
final class RunMethods {

    private final JavaProgram program;
    private final KernelIr kernel;
    private final JavaExpressions expressions;
    private final String x;
    private final String y;
    private final String z;

    RunMethods(JavaProgram program, KernelIr kernel) {
        this.program = program;
        this.kernel = kernel;
        expressions = program.expressions(program.names());
        x = program.names().fresh("x0");
        y = program.names().fresh("y0");
        z = program.names().fresh("z0");
    }

    List<MethodSpec> write(String groupSize, Optional<DenseLoop> dense) {
        List<Stmt> body = kernel.body();
        MethodSpec.Builder run = MethodSpec.methodBuilder("run")
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PUBLIC)
                .addParameter(TypeName.LONG, x)
                .addParameter(TypeName.INT, y)
                .addParameter(TypeName.INT, z)
                .addParameter(TypeName.INT, "count")
                .addStatement("groupY = $L", y)
                .addStatement("groupZ = $L", z);
        if (kernel.hasGroups()) {
            List<String> introduction = List.of("int first = 0;", "int end = " + groupSize + ";");
            String heading = "for (long groupX = " + x + "; groupX < " + x + " + count; groupX++)";
            run.addCode(new JavaMethod(program, expressions, body, false, true).write(introduction, heading, body));
            return List.of(run.build());
        }
        run.addCode(trimToInterior());
        return dense.map(loop -> withDenseLoop(run, loop))
                .orElseGet(() -> List.of(run.addCode(items(expressions, body)).build()));
    }

    private CodeBlock trimToInterior() {
        Contract row = kernel.contract();
        if (row.from().equals(Contract.NONE.from()) && row.to().equals(Contract.NONE.to())) {
            return CodeBlock.of("");
        }
        String from = "Math.max(" + x + ", " + expressions.write(row.from()) + ")";
        String to = "Math.min(" + x + " + count, " + expressions.write(row.to()) + ")";
        return JavaText.code("count = (int) Math.max(0, " + to + " - " + from + ");\n" + x + " = " + from + ";\n");
    }

    /** The JIT optimises a loop best if it counts with an {@code int}. */
    private CodeBlock items(JavaExpressions writer, List<Stmt> body) {
        return new JavaMethod(program, writer, body, false, true)
                .write(
                        List.of("int first = 0;", "int end = count;"),
                        "for (int item = first; item < end; item++)",
                        List.of("long groupX = " + x + " + item;"),
                        body);
    }

    private List<MethodSpec> withDenseLoop(MethodSpec.Builder run, DenseLoop dense) {
        String isDense = Stream.concat(
                        dense.arrays().stream().map(array -> expressions.start(array) + " == 0"),
                        dense.strides().stream().map(stride -> expressions.write(stride) + " == 1"))
                .collect(Collectors.joining(" && "));
        List<MethodSpec> fast = dense.staged()
                .map(this::staged)
                .orElseGet(() -> List.of(loop("runDense", items(expressions.fromZero(), dense.body()))));
        MethodSpec general = loop("runAny", items(expressions, kernel.body()));
        run.addCode("if ($L) $N($L, count);\nelse $N($L, count);\n", isDense, fast.getFirst(), x, general, x);
        return Stream.concat(Stream.of(run.build(), general), fast.stream()).toList();
    }

    private List<MethodSpec> staged(StagedStore halves) {
        program.memory(halves.stage(), "1");
        halves.aliases().forEach(program::alias);
        MethodSpec compute = loop("compute", items(expressions.fromZero(), halves.compute()));
        MethodSpec store = loop("store", items(expressions.fromZero(), halves.store()));
        CodeBlock batches = CodeBlock.builder()
                .beginControlFlow("for (int end; count > 0; count -= end, $L += end)", x)
                .addStatement(
                        "end = $T.min(count, $L)", Math.class, halves.stage().fixedLength())
                .addStatement("$N($L, end)", compute, x)
                .addStatement("$N($L, end)", store, x)
                .endControlFlow()
                .build();
        return List.of(loop("runDense", batches), compute, store);
    }

    private MethodSpec loop(String name, CodeBlock code) {
        return MethodSpec.methodBuilder(program.names().fresh(name))
                .addModifiers(Modifier.PRIVATE)
                .addParameter(TypeName.LONG, x)
                .addParameter(TypeName.INT, "count")
                .addCode(code)
                .build();
    }
}
