package dev.weft.processor.target.jvm;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import dev.weft.processor.analysis.MemoryUse;
import dev.weft.processor.cpu.StagedStore;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;

/** Writes {@code CpuProgram.run}: a loop over groups, or over the items of a row. */
final class RunMethod {

    private final JavaProgram program;
    private final KernelIr kernel;
    private final JavaExpressions expressions;
    private final String x;
    private final String y;
    private final String z;

    RunMethod(JavaProgram program, KernelIr kernel) {
        this.program = program;
        this.kernel = kernel;
        expressions = program.expressions(program.names());
        x = program.names().fresh("x0");
        y = program.names().fresh("y0");
        z = program.names().fresh("z0");
    }

    List<MethodSpec> write(String groupSize, Optional<StagedStore> staged) {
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
        CodeBlock general = items(program.usualLayout(body), body);
        return staged.map(halves -> staged(run, halves, general))
                .orElseGet(() -> List.of(run.addCode(general).build()));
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
    private CodeBlock items(List<String> layout, List<Stmt> body) {
        List<String> introduction = new ArrayList<>(layout);
        introduction.addAll(List.of("int first = 0;", "int end = count;"));
        return new JavaMethod(program, expressions, body, false, true)
                .write(
                        introduction,
                        "for (int item = first; item < end; item++)",
                        List.of("long groupX = " + x + " + item;"),
                        body);
    }

    private List<MethodSpec> staged(MethodSpec.Builder run, StagedStore halves, CodeBlock otherwise) {
        program.memory(halves.stage(), "1");
        halves.aliases().forEach(program::alias);
        MethodSpec compute = loop("compute", fromZero(halves.compute()));
        MethodSpec store = loop("store", fromZero(halves.store()));
        MethodSpec general = loop("runAny", otherwise);
        String isDense = Stream.concat(
                        starts(kernel.body()).map(start -> start + " == 0"),
                        halves.strides().stream().map(stride -> expressions.write(stride) + " == 1"))
                .collect(Collectors.joining(" && "));
        run.beginControlFlow("if ($L)", isDense)
                .beginControlFlow("for (int end; count > 0; count -= end, $L += end)", x)
                .addStatement(
                        "end = $T.min(count, $L)", Math.class, halves.stage().fixedLength())
                .addStatement("$N($L, end)", compute, x)
                .addStatement("$N($L, end)", store, x)
                .endControlFlow()
                .nextControlFlow("else")
                .addStatement("$N($L, count)", general, x)
                .endControlFlow();
        return List.of(run.build(), general, compute, store);
    }

    private CodeBlock fromZero(List<Stmt> body) {
        return items(starts(body).map(start -> "int " + start + " = 0;").toList(), body);
    }

    private Stream<String> starts(List<Stmt> body) {
        return MemoryUse.in(body, Memory.Space.GLOBAL::equals).stream().map(expressions::start);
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
