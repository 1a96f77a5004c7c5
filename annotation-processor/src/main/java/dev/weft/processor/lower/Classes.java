package dev.weft.processor.lower;

import dev.weft.processor.model.Assumption;
import dev.weft.processor.model.ClassModel;
import dev.weft.processor.model.ClassRef;
import dev.weft.processor.model.MethodRef;
import dev.weft.processor.model.TypeRef;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;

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
                .filter(found ->
                        found.shared() || found.file().equals(context.frame().file()) || isHome(found))
                .orElseThrow(() -> context.refuse("code from another source file must be marked for devices; add"
                        + " @DeviceCode to " + name.shortName() + " and compile it with Weft's processor"));
        note(model, ClassModel.OUTLINE);
        return model;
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
        note(owner, method.name().key());
        dependencies.assumptions().addAll(method.assumptions());
    }

    Optional<ClassModel.Constant> constant(ClassModel owner, String name) {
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
