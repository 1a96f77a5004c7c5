package dev.weft.maven;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The options that a pom has the compiler plugin hand to javac as they are. They come last, so they win. */
record RawOptions(List<String> words) {
    private static final Choice PATH = new Choice("annotationProcessorPaths", CompilerSetup.PROCESSOR);

    private static final Map<String, Choice> CHOICES_OF_PROCESSORS = Map.of(
            "-processorpath", PATH,
            "--processor-path", PATH,
            "--processor-module-path", PATH,
            "-processor", new Choice("annotationProcessors", CompilerSetup.KERNEL_PROCESSOR));

    /** The parameter that does an option's job, and what the option's value must hold for Weft's processor to run. */
    private record Choice(String parameter, String weft) {}

    static RawOptions of(Configuration configuration) {
        Configuration map = configuration.child("compilerArguments");
        return new RawOptions(Stream.of(
                        configuration.list("compilerArgs").stream(),
                        configuration.value("compilerArgument").stream(),
                        map.names().stream()
                                .flatMap(name -> Stream.concat(Stream.of("-" + name), map.value(name).stream())))
                .flatMap(words -> words)
                .toList());
    }

    /** What is wrong, if one of them would keep javac from running Weft's processor. */
    Optional<String> hidingOfWeft() {
        for (int index = 0; index < words.size(); index++) {
            String[] option = words.get(index).split("[=\\s]", 2);
            String value = option.length == 1 && index + 1 < words.size() ? words.get(index + 1) : words.get(index);
            Choice choice = CHOICES_OF_PROCESSORS.get(option[0]);
            if (choice != null && !value.contains(choice.weft())) {
                return Optional.of("Weft compiles kernels in an annotation processor, but maven-compiler-plugin passes "
                        + option[0] + " to javac, which hides it. Name your processors in <" + choice.parameter()
                        + "> instead, and Weft's is added to them.");
            }
        }
        return Optional.empty();
    }
}
