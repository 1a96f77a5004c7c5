package dev.weft.processor.target;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeSpec;

/** Starts each class that is written into a user's build, nested ones too, so that coverage tools leave it out. */
public final class GeneratedClass {
    public static final String MARK = "dev.weft.spi.Generated";

    private GeneratedClass() {}

    public static TypeSpec.Builder named(ClassName name) {
        return named(name.simpleName());
    }

    public static TypeSpec.Builder named(String name) {
        return TypeSpec.classBuilder(name).addAnnotation(ClassName.bestGuess(MARK));
    }
}
