package dev.weft.internal.stale;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.reflect.AccessFlag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A fact about a class that the compiler relied on. The class need not be device code, so its class file is asked. */
sealed interface Assumption {
    /** What is so instead, if the fact no longer holds. */
    Optional<String> change(ClassPath classPath);

    /** The value has its type before it, as in {@code int 4}. */
    record ConstantValue(String className, String name, String value) implements Assumption {
        @Override
        public Optional<String> change(ClassPath classPath) {
            return classPath
                    .parse(className)
                    .map(type ->
                            field(type, name).flatMap(ConstantValue::valueOf).orElse("no constant"))
                    .filter(now -> !now.equals(value))
                    .map(now -> className + "." + name + " was " + value + " when the kernel was compiled, and is now "
                            + now);
        }

        private static Optional<String> valueOf(FieldModel field) {
            return field.findAttribute(Attributes.constantValue())
                    .map(attribute -> field.fieldTypeSymbol().displayName() + " "
                            + attribute.constant().constantValue());
        }
    }

    record Inherits(String className, String member, String from) implements Assumption {
        @Override
        public Optional<String> change(ClassPath classPath) {
            Map<String, ClassModel> nearer = withSupertypes(classPath, className, new LinkedHashMap<>());
            nearer.keySet()
                    .removeAll(withSupertypes(classPath, from, new LinkedHashMap<>())
                            .keySet());
            return nearer.entrySet().stream()
                    .filter(type -> declares(type.getValue()))
                    .findFirst()
                    .map(type -> member + " came from " + from + " when the kernel was compiled, and " + type.getKey()
                            + " now declares it");
        }

        private boolean declares(ClassModel type) {
            boolean isInterface = type.flags().has(AccessFlag.INTERFACE);
            List<MethodModel> namesakes = type.methods().stream()
                    .filter(method -> member.startsWith(method.methodName().stringValue() + "("))
                    .filter(method -> !method.flags().has(AccessFlag.PRIVATE))
                    .filter(method -> !(isInterface && method.flags().has(AccessFlag.STATIC)))
                    .toList();
            // The override of a generic method has its key only in a bridge.
            return field(type, member).isPresent()
                    || (namesakes.stream().anyMatch(method -> ClassPath.names(member, method))
                            && namesakes.stream()
                                    .anyMatch(method -> !method.flags().has(AccessFlag.BRIDGE)));
        }

        private static Map<String, ClassModel> withSupertypes(
                ClassPath classPath, String name, Map<String, ClassModel> found) {
            if (!name.startsWith("java.") && !found.containsKey(name)) {
                classPath.parse(name).ifPresent(type -> {
                    found.put(name, type);
                    Stream.concat(type.superclass().stream(), type.interfaces().stream())
                            .forEach(parent -> withSupertypes(
                                    classPath, parent.asInternalName().replace('/', '.'), found));
                });
            }
            return found;
        }
    }

    record Permits(String className, List<String> cases) implements Assumption {
        @Override
        public Optional<String> change(ClassPath classPath) {
            return classPath
                    .parse(className)
                    .map(_ -> below(classPath, className).distinct().sorted().toList())
                    .filter(now -> !now.equals(cases))
                    .map(now -> className + " had the cases " + cases + " when the kernel was compiled, and now has "
                            + now);
        }

        private static Stream<String> below(ClassPath classPath, String name) {
            return classPath
                    .parse(name)
                    .filter(type -> type.flags().has(AccessFlag.INTERFACE))
                    .flatMap(type -> type.findAttribute(Attributes.permittedSubclasses()))
                    .map(heirs -> heirs.permittedSubclasses().stream()
                            .flatMap(heir ->
                                    below(classPath, heir.asInternalName().replace('/', '.'))))
                    .orElseGet(() -> Stream.of(name));
        }
    }

    record PlainRecord(String className, String components, String types, List<String> implicit) implements Assumption {
        @Override
        public Optional<String> change(ClassPath classPath) {
            return classPath
                    .parse(className)
                    .map(ImplicitMembers::new)
                    .flatMap(now -> now.hasComponents(components, types)
                            ? implicit.stream()
                                    .filter(key -> !now.isImplicit(key))
                                    .findFirst()
                                    .map(key -> "the record " + className + " now declares its own " + key)
                            : Optional.of("the components of the record " + className + " have changed"));
        }
    }

    private static Optional<FieldModel> field(ClassModel type, String name) {
        return type.fields().stream()
                .filter(field -> field.fieldName().equalsString(name))
                .findFirst();
    }
}
