package generator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

@SupportedAnnotationTypes("generator.Constant")
public final class Generator extends AbstractProcessor {
    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latest();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (Element type : round.getElementsAnnotatedWith(Constant.class)) {
            Constant constant = type.getAnnotation(Constant.class);
            CharSequence home =
                    processingEnv.getElementUtils().getPackageOf(type).getQualifiedName();
            try (Writer out = processingEnv
                    .getFiler()
                    .createSourceFile(home + "." + constant.name(), type)
                    .openWriter()) {
                out.write("package %s; final class %s { static final int VALUE = %s; }"
                        .formatted(home, constant.name(), constant.value()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return true;
    }
}
