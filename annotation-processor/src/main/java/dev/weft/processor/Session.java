package dev.weft.processor;

import dev.weft.processor.front.Javac;
import dev.weft.processor.front.Sources;
import dev.weft.processor.store.Library;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.tools.StandardLocation;

/** What lasts for one run of javac. */
record Session(Elements elements, Filer filer, Javac javac, Sources sources, Library library, Reporter reporter) {
    static Session start(ProcessingEnvironment environment) {
        Javac javac = new Javac(environment);
        Sources sources = new Sources(javac);
        return new Session(
                environment.getElementUtils(),
                environment.getFiler(),
                javac,
                sources,
                new Library(sources),
                new Reporter(environment.getMessager(), sources));
    }

    TypeElement type(String qualifiedName) {
        return elements.getAllTypeElements(qualifiedName).iterator().next();
    }

    void writeResource(String path, String text, Element origin) throws IOException {
        try (OutputStream output = filer.createResource(StandardLocation.CLASS_OUTPUT, "", path, origin)
                .openOutputStream()) {
            output.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
