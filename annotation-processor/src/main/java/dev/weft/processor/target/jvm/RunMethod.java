package dev.weft.processor.target.jvm;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import dev.weft.processor.ir.Contract;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.List;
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

    MethodSpec write(String groupSize) {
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
            return run.build();
        }
        return run.addCode(trimToInterior()).addCode(items(body)).build();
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
    private CodeBlock items(List<Stmt> body) {
        List<String> introduction = new ArrayList<>(program.usualLayout(body));
        introduction.addAll(List.of("int first = 0;", "int end = count;"));
        return new JavaMethod(program, expressions, body, false, true)
                .write(
                        introduction,
                        "for (int item = first; item < end; item++)",
                        List.of("long groupX = " + x + " + item;"),
                        body);
    }
}
