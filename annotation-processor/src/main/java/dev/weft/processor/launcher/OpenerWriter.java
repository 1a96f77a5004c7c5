package dev.weft.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.weft.processor.target.GeneratedClass;
import javax.lang.model.element.Modifier;

/** Writes {@code Foo_Opener}, which the run time initialises if it must read a table that a named module hides. */
public final class OpenerWriter {
    private OpenerWriter() {}

    public static TypeSpec write(GeneratedNames names) {
        ClassName self = names.opener();
        return GeneratedClass.named(self)
                .addModifiers(Modifier.FINAL)
                .addStaticBlock(CodeBlock.builder()
                        .addStatement(
                                "$T.class.getModule().addOpens($T.class.getPackageName(), $T.class.getModule())",
                                self,
                                self,
                                ClassName.get("dev.weft", "Kernel"))
                        .build())
                .addMethod(MethodSpec.constructorBuilder()
                        .addModifiers(Modifier.PRIVATE)
                        .build())
                .build();
    }
}
