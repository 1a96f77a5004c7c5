package dev.weft.processor.lower;

import dev.weft.processor.ir.Memory;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.model.TypeRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the shape of a private array whose type leaves it open, as a generic record, {@code Object} and an interface that is not sealed do. It
 * starts with room for nothing. A store that does not fit widens it, and the kernel is lowered again.
 */
final class InferredShapes {
    /** A record that is nested deeper than this is taken to grow with each store. */
    private static final int DEEPEST = 8;

    private final Lowering context;
    private final Map<Memory, Site> sites = new HashMap<>();

    /** Where arrays are created. A generic helper has one for each call. */
    record Site(TypeRef declared, Origin origin) {}

    InferredShapes(Lowering context) {
        this.context = context;
    }

    /** Has the allocator make an array of this element type, here. */
    ArrayValue create(TypeRef element, Function<Shape, ArrayValue> allocator) {
        Shape declared = context.shapes.ofOpenElement(element);
        if (!declared.isOpen()) {
            return allocator.apply(declared);
        }
        Site site = new Site(element, context.code.origin());
        ArrayValue array = allocator.apply(shapeAt(site));
        sites.put(context.choices.memory(array), site);
        return array;
    }

    /** Says that the copy is of the same class as the array. */
    void copied(ArrayValue array, ArrayValue copy) {
        sitesOf(array).stream().findFirst().ifPresent(site -> sites.put(context.choices.memory(copy), site));
    }

    /** The element type that the array was created with, if that is open. */
    Optional<TypeRef> declared(ArrayValue array) {
        return sitesOf(array).stream().findFirst().map(Site::declared);
    }

    /** Sees to it that the array has room for the value. */
    void admit(ArrayValue array, Value value) {
        List<Site> own = sitesOf(array);
        if (!own.isEmpty()) {
            widen(own, join(array.shape(), shapeOf(value, 0)));
        }
    }

    /** Gives one shape to two arrays that a variable holds in turn. */
    void unify(ArrayValue one, ArrayValue other) {
        List<Site> first = sitesOf(one);
        List<Site> second = sitesOf(other);
        if (!first.isEmpty() && !second.isEmpty()) {
            widen(Stream.concat(first.stream(), second.stream()).toList(), join(one.shape(), other.shape()));
        }
    }

    private List<Site> sitesOf(ArrayValue array) {
        return sites.isEmpty()
                ? List.of()
                : context.choices.memories(array.candidates()).stream()
                        .flatMap(memory -> Stream.ofNullable(sites.get(memory)))
                        .toList();
    }

    private Shape shapeAt(Site site) {
        return context.findings.elements().getOrDefault(site, Shape.Union.EMPTY);
    }

    private void widen(List<Site> all, Shape wanted) {
        Map<Site, Shape> elements = new HashMap<>(context.findings.elements());
        all.forEach(site -> elements.put(site, join(shapeAt(site), wanted)));
        if (all.stream().anyMatch(site -> !shapeAt(site).equals(elements.get(site)))) {
            throw new Findings.Outgrown(context.findings.with(elements));
        }
    }

    private Shape shapeOf(Value value, int depth) {
        if (depth > DEEPEST) {
            throw context.refuse(Slot.GROWS);
        } else if (TileMethods.isTile(value)) {
            throw context.refuse(
                    "an array cannot hold a FloatTile or any other tile; keep each in a variable of its own");
        }
        Shape all = Shape.Union.EMPTY;
        for (Value each : value.cases()) {
            all = join(
                    all,
                    switch (each) {
                        case Value.Null _ -> Shape.Union.EMPTY;
                        case Value.Struct record
                        when !ArgumentArrays.is(record) -> {
                            List<Shape> parts = record.fields().stream()
                                    .map(field -> shapeOf(field, depth + 1))
                                    .toList();
                            yield parts.contains(Shape.Union.EMPTY)
                                    ? Shape.Union.EMPTY
                                    : new Shape.Struct(record.type(), record.names(), Shape.Layout.of(parts));
                        }
                        default -> context.shapes.ofLeaf(each);
                    });
        }
        return all;
    }

    /** Cases are in order of their names, so that equal sets of them give equal shapes. */
    private static Shape join(Shape one, Shape other) {
        Map<String, Shape> cases = new TreeMap<>();
        Stream.of(one, other)
                .flatMap(shape -> shape instanceof Shape.Union union ? union.cases().stream() : Stream.of(shape))
                .forEach(each -> cases.merge(
                        each instanceof Shape.Struct record ? record.type().binaryName() : each.toString(),
                        each,
                        InferredShapes::joinFields));
        List<Shape> all = List.copyOf(cases.values());
        return all.size() == 1 ? all.getFirst() : Shape.Union.of(all);
    }

    private static Shape joinFields(Shape one, Shape other) {
        return one instanceof Shape.Struct a && other instanceof Shape.Struct b
                ? a.withParts(
                        i -> join(a.layout().parts().get(i), b.layout().parts().get(i)))
                : one;
    }
}
