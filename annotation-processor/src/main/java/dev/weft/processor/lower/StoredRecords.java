package dev.weft.processor.lower;

import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.ClassModel;

/**
 * Makes a record of the fields that a {@code StructArray} holds. The JVM has only one way to do that, the canonical
 * constructor, so a device runs it too.
 */
final class StoredRecords {
    private final Lowering context;

    StoredRecords(Lowering context) {
        this.context = context;
    }

    Value rebuild(Value.Struct loaded) {
        ClassModel owner = context.classes.get(loaded.type());
        try {
            ClassModel.Method constructor = Constructors.canonical(owner);
            if (Constructors.onlyKeepsArguments(constructor)) {
                context.classes.use(owner, constructor);
                return loaded;
            }
            return context.calls.inline(owner, constructor, Value.Token.NOTHING, loaded.fields());
        } catch (Refusal refusal) {
            throw new Refusal(
                    refusal.origin(),
                    "reading a " + loaded.type().shortName()
                            + " from a StructArray runs its constructor, which cannot run on a device: "
                            + refusal.getMessage());
        }
    }
}
