package dev.weft.processor.lower;

import dev.weft.processor.ir.Refusal;
import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.Lineage;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.TypeRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Looks up the classes and members that a kernel uses, enforces {@code @DeviceCode}, and notes what was used. */
final class Classes {
    private final Lowering context;
    private final ClassFinder finder;
    private final ClassModel home;
    private final Dependencies dependencies = new Dependencies();

    Classes(Lowering context, ClassFinder finder, ClassModel home) {
        this.context = context;
        this.finder = finder;
        this.home = home;
    }

    Dependencies dependencies() {
        return dependencies;
    }

    ClassModel get(ClassRef name) {
        if (name.isJdk() || (name.isLibrary() && find(name).isEmpty())) {
            throw context.refuse(name.shortName() + " runs only on the host, because kernels have no heap; compute"
                    + " what you need before the launch and pass it as an argument");
        }
        ClassModel model = find(name)
                .filter(found -> isDeviceCode(found) || found.is(Lineage.Kind.RECORD))
                .orElseThrow(() -> notMarked(name));
        if (isDeviceCode(model)) {
            note(model, ClassModel.OUTLINE);
        } else if (name.isUsers()) {
            dependencies.assumptions().add(plainRecord(model));
        }
        return model;
    }

    /** False for a record that is used for its components alone. */
    boolean isDeviceCode(ClassModel model) {
        return model.shared() || model.file().equals(context.frame().file()) || isHome(model);
    }

    private Refusal notMarked(ClassRef name) {
        return context.refuse("code from another source file must be marked for devices; add" + " @DeviceCode to "
                + name.shortName() + " and compile it with Weft's processor");
    }

    /** Of a record that is no device code, a kernel may use only what javac wrote. */
    private static Assumption plainRecord(ClassModel record) {
        List<String> components =
                record.fields().stream().map(ClassModel.Field::name).toList();
        ClassModel.Method constructor = Constructors.canonical(record);
        Stream<String> methods = Stream.concat(
                        record.fields().stream().map(field -> field.name() + "()"),
                        Stream.of("equals(java.lang.Object)", "hashCode()"))
                .filter(key -> record.method(key).isEmpty());
        Stream<String> made = Constructors.onlyKeepsArguments(constructor)
                ? Stream.of(constructor.name().key())
                : Stream.empty();
        return new Assumption.PlainRecord(
                record.name(),
                components,
                constructor.name().parameters(),
                Stream.concat(made, methods).toList());
    }

    /** Notes that the kernel depends on what the class inherits. */
    Lineage lineage(ClassModel model) {
        Lineage lineage = model.lineage();
        if (lineage == null) {
            throw context.refuse("the device code of " + model.name().shortName()
                    + " is from an earlier Weft, which left out what this needs; recompile it");
        }
        if (isDeviceCode(model)) {
            note(model, ClassModel.LINEAGE);
        }
        return lineage;
    }

    /** The class and all above it. Empty if they are not known. */
    List<ClassRef> supertypes(ClassRef type) {
        Optional<ClassModel> model =
                type.isJdk() ? Optional.empty() : find(type).filter(found -> found.lineage() != null);
        return model.map(found -> lineage(found).supertypes()).orElseGet(() -> finder.supertypes(type));
    }

    /** The types of a record's components, for laying it out. */
    List<TypeRef> layout(ClassRef record) {
        ClassModel model = get(record);
        List<TypeRef> types =
                model.fields().stream().map(ClassModel.Field::type).toList();
        for (TypeRef type : types) {
            if (!type.equals(type.erased())) {
                // Only device code has a fingerprint of its components' lengths and type arguments.
                if (!isDeviceCode(model) && !(type instanceof TypeRef.OfSealed)) {
                    throw notMarked(record);
                }
                lineage(model);
            }
        }
        return types;
    }

    void useCases(ClassRef sealed, List<ClassRef> cases) {
        dependencies.assumptions().add(new Assumption.Permits(sealed, cases));
    }

    /** Notes that the record is taken not to declare this method. */
    void useImplicit(ClassRef record, String key) {
        if (isDeviceCode(get(record))) {
            add(dependencies.members(), record, key);
        }
    }

    private Optional<ClassModel> find(ClassRef name) {
        try {
            return finder.find(name);
        } catch (ClassFinder.UnreadableException e) {
            throw context.refuse(String.valueOf(e.getMessage()));
        }
    }

    /** Notes that the method's body is compiled into the kernel. */
    void use(ClassModel owner, ClassModel.Method method) {
        if (!isDeviceCode(owner)) {
            if (!method.equals(Constructors.canonical(owner)) || !Constructors.onlyKeepsArguments(method)) {
                throw notMarked(owner.name());
            }
            return;
        }
        note(owner, method.name().key());
        dependencies.assumptions().addAll(method.assumptions());
    }

    Optional<ClassModel.Constant> constant(ClassModel owner, String name) {
        if (!isDeviceCode(owner)) {
            throw notMarked(owner.name());
        }
        Optional<ClassModel.Constant> constant = owner.constant(name);
        constant.ifPresent(found -> {
            note(owner, name);
            dependencies.assumptions().addAll(found.assumptions());
            if (found.isReadOnly()) {
                add(dependencies.members(), owner.name(), Dependencies.EVERYTHING);
            }
        });
        return constant;
    }

    TypeRef.OfEnum use(TypeRef.OfEnum type) {
        if (!type.name().topLevel().equals(home.name().topLevel())) {
            dependencies.enums().add(type);
        }
        add(dependencies.members(), type.name(), ClassModel.OUTLINE);
        return type;
    }

    /** Notes that a call on an object of the type runs a default method. */
    void inherits(ClassRef type, MethodRef method, ClassRef from) {
        if (type.isUsers() && !type.equals(from)) {
            dependencies.assumptions().add(new Assumption.Inherits(type, method.key(), from));
        }
    }

    private void note(ClassModel model, String member) {
        add(dependencies.members(), model.name(), member);
        if (!isHome(model)) {
            add(dependencies.stored(), model.name(), member);
        }
    }

    private static void add(Map<ClassRef, SortedSet<String>> members, ClassRef owner, String member) {
        if (owner.isUsers()) {
            members.computeIfAbsent(owner, _ -> new TreeSet<>()).add(member);
        }
    }

    private boolean isHome(ClassModel model) {
        return model.file().equals(home.file());
    }
}
