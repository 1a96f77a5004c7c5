package dev.weft.maven;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.model.ConfigurationContainer;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** A copy of a {@code <configuration>} element. The original may be shared with other projects. */
final class Configuration {
    private final Xpp3Dom root;

    private Configuration(Xpp3Dom root) {
        this.root = root;
    }

    static Configuration empty() {
        return new Configuration(new Xpp3Dom("configuration"));
    }

    static Configuration of(ConfigurationContainer owner) {
        return owner.getConfiguration() instanceof Xpp3Dom dom ? new Configuration(new Xpp3Dom(dom)) : empty();
    }

    void storeIn(ConfigurationContainer owner) {
        owner.setConfiguration(root);
    }

    Configuration child(String name) {
        return Optional.ofNullable(root.getChild(name)).map(Configuration::new).orElseGet(Configuration::empty);
    }

    List<String> names() {
        return Arrays.stream(root.getChildren()).map(Xpp3Dom::getName).toList();
    }

    /** An empty element counts as absent. */
    boolean has(String name) {
        Xpp3Dom element = root.getChild(name);
        return value(name).isPresent() || (element != null && element.getChildCount() > 0);
    }

    Optional<String> value(String name) {
        return Optional.ofNullable(root.getChild(name)).map(Xpp3Dom::getValue).filter(text -> !text.isBlank());
    }

    /** Maven takes a list as child elements, or as text with commas. */
    List<String> list(String name) {
        Stream<String> items = value(name)
                .map(text -> Arrays.stream(text.split(",")))
                .orElseGet(() -> Stream.ofNullable(root.getChild(name))
                        .flatMap(list -> Arrays.stream(list.getChildren()))
                        .map(Xpp3Dom::getValue));
        return items.filter(Objects::nonNull).map(String::strip).toList();
    }

    Configuration set(String name, String value) {
        element(name).setValue(value);
        return this;
    }

    void append(String name, String value) {
        Xpp3Dom list = element(name);
        if (value(name).isPresent()) {
            list(name).forEach(item -> list.addChild(leaf("item", item)));
            list.setValue(null);
        }
        list.addChild(leaf("item", value));
    }

    void append(String name, Map<String, String> fields) {
        Xpp3Dom item = new Xpp3Dom("item");
        fields.forEach((field, value) -> item.addChild(leaf(field, value)));
        element(name).addChild(item);
    }

    private Xpp3Dom element(String name) {
        if (root.getChild(name) == null) {
            root.addChild(new Xpp3Dom(name));
        }
        return root.getChild(name);
    }

    private static Xpp3Dom leaf(String name, String value) {
        Xpp3Dom leaf = new Xpp3Dom(name);
        leaf.setValue(value);
        return leaf;
    }
}
