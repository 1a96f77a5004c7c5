package dev.weft.processor;

import com.sun.source.util.TreePath;
import dev.weft.processor.driver.Options;
import dev.weft.processor.front.Javac;
import dev.weft.processor.front.LocalKernels;
import dev.weft.processor.front.Wrappers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/**
 * Does what is needed even where javac sees no kernel, and so never calls {@link KernelProcessor}. It refuses the kernels
 * that javac does not see. It also owns Weft's options: javac warns of an option unless a processor that ran supports it,
 * and that fails a build with {@code -Werror}.
 */
@SupportedAnnotationTypes("*")
@SupportedOptions({Options.TARGETS, Options.VERIFY, Options.DISABLE, Options.DUMP, Options.STATS})
public final class OptionsProcessor extends AbstractProcessor {
    private static final String LOCAL_KERNEL = "a kernel cannot be in a local or anonymous class, because its launcher"
            + " could not name it; move it to a top-level or member class";

    private final List<TreePath> localKernels = new ArrayList<>();

    /** For javac. */
    public OptionsProcessor() {}

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        Wrappers.unwrap(processingEnv).ifPresent(own -> refuseLocalKernels(new Javac(own), round));
        return false;
    }

    private void refuseLocalKernels(Javac javac, RoundEnvironment round) {
        ElementFilter.typesIn(round.getRootElements())
                .forEach(type -> localKernels.addAll(LocalKernels.in(javac, type)));
        // An earlier error would cut short the rounds that the other kernels need.
        if (round.processingOver()) {
            localKernels.forEach(kernel -> javac.error(kernel, LOCAL_KERNEL));
        }
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }
}
