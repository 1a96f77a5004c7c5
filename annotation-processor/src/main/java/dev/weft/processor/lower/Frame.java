package dev.weft.processor.lower;

import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.Local;
import dev.weft.processor.model.MethodRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One call of a method or lambda, at compile time. */
final class Frame {
    private final @Nullable Frame enclosing;
    private final @Nullable Frame creator;
    private final @Nullable MethodRef method;
    private final String file;
    private final boolean library;
    private final Value self;
    private final Map<Integer, Value> values = new HashMap<>();
    private final Map<Integer, Slot> slots = new HashMap<>();
    private final Map<Integer, JumpTarget> targets = new HashMap<>();

    private Frame(
            @Nullable Frame enclosing,
            @Nullable Frame creator,
            @Nullable MethodRef method,
            String file,
            boolean library,
            Value self) {
        this.enclosing = enclosing;
        this.creator = creator;
        this.method = method;
        this.file = file;
        this.library = library;
        this.self = self;
    }

    /** For a method of a class, or, with no method, the initialiser of a static field. */
    static Frame of(@Nullable Frame caller, ClassModel owner, @Nullable MethodRef method, Value self) {
        return new Frame(null, caller, method, owner.file(), owner.name().isLibrary(), self);
    }

    /** For a lambda that was written in this frame. */
    Frame forLambda() {
        return new Frame(this, this, null, file, library, self);
    }

    /** Follows lambdas back to where they were written, so that two nested calls of one helper are no recursion. */
    boolean isInside(MethodRef other) {
        return other.equals(method) || (creator != null && creator.isInside(other));
    }

    String file() {
        return file;
    }

    boolean isLibrary() {
        return library;
    }

    Value self() {
        return self;
    }

    void bind(Local local, Value value) {
        values.put(local.id(), value);
    }

    void bind(Local local, Slot slot) {
        slots.put(local.id(), slot);
    }

    Slot slot(Local local) {
        return Objects.requireNonNull(slots.get(local.id()));
    }

    /** {@code NOTHING} if it has no value yet, which javac goes on to report. */
    Value read(Local local) {
        Slot slot = slots.get(local.id());
        Value value = slot == null ? values.get(local.id()) : slot.read();
        return value != null ? value : enclosing == null ? Value.Token.NOTHING : enclosing.read(local);
    }

    /** All that a lambda written here could capture. */
    List<Value> visible() {
        List<Value> visible = enclosing == null ? new ArrayList<>(List.of(self)) : enclosing.visible();
        visible.addAll(new TreeMap<>(values).values());
        return visible;
    }

    void open(int label, JumpTarget target) {
        targets.put(label, target);
    }

    JumpTarget target(int label) {
        return Objects.requireNonNull(targets.get(label));
    }

    /** Something that a jump can leave. */
    @FunctionalInterface
    interface JumpTarget {
        /** Emits the jump. The value is {@code NOTHING} for a {@code break} or a {@code continue}. */
        void leave(Value value);
    }

    /** Not for a lambda or an initialiser. */
    MethodRef method() {
        return Objects.requireNonNull(method);
    }
}
