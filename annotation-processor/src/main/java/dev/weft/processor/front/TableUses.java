package dev.weft.processor.front;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.weft.processor.model.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** What a file does with the arrays in its static fields: which it plainly writes, and which it can only read. */
final class TableUses {
    private static final Pattern WRITES_FIRST = Pattern.compile("fill|sort|setAll|parallel(Sort|SetAll|Prefix)");

    private final SourceFile file;
    /** By name, so that a use which javac could not resolve is not missed. */
    private final Map<String, List<TreePath>> uses = new HashMap<>();

    TableUses(SourceFile file) {
        this.file = file;
        TreePathScanner<@Nullable Void, @Nullable Void> names = new TreePathScanner<>() {
            @Override
            public @Nullable Void visitIdentifier(IdentifierTree tree, @Nullable Void nothing) {
                return note(tree.getName());
            }

            @Override
            public @Nullable Void visitMemberSelect(MemberSelectTree tree, @Nullable Void nothing) {
                scan(tree.getExpression(), null);
                return note(tree.getIdentifier());
            }

            private @Nullable Void note(CharSequence name) {
                uses.computeIfAbsent(name.toString(), _ -> new ArrayList<>()).add(getCurrentPath());
                return null;
            }
        };
        file.unit.getTypeDecls().forEach(type -> names.scan(Javac.path(file.unit, type), null));
    }

    /** A write that is plain enough to be a compile error. Launches look for the others. */
    Optional<Position> firstWrite(Element field) {
        return writesOf(field).findFirst().map(use -> file.position(use.getLeaf()));
    }

    /** Whether the field's array is created empty, or a static block writes it. */
    boolean isFilledAtStart(VariableTree tree, Element field) {
        return (tree.getInitializer() instanceof NewArrayTree array && array.getInitializers() == null)
                || writesOf(field).anyMatch(TableUses::isInStaticBlock);
    }

    private Stream<TreePath> writesOf(Element field) {
        return usesOf(field).stream()
                .filter(use -> file.findElement(use.getLeaf()).equals(Optional.of(field))
                        && writes(use, rank(field.asType())));
    }

    private boolean writes(TreePath array, int rank) {
        TreePath outer = array.getParentPath();
        return rank > 0
                && switch (outer.getLeaf()) {
                    case ParenthesizedTree _ -> writes(outer, rank);
                    case ArrayAccessTree _ -> isAssigned(outer) || writes(outer, rank - 1);
                    // A static block that hands an array to anything is taken to be filling it.
                    case VariableTree _ -> isInStaticBlock(array);
                    case MethodInvocationTree call ->
                        isInStaticBlock(array)
                                || writesArgument(call, call.getArguments().indexOf(array.getLeaf()));
                    default -> false;
                };
    }

    private boolean writesArgument(MethodInvocationTree call, int argument) {
        if (!(file.findElement(call).orElse(null) instanceof ExecutableElement method)) {
            return false;
        }
        return switch (file.types.owner(method).binaryName()) {
            case "java.util.Arrays" ->
                argument == 0 && WRITES_FIRST.matcher(method.getSimpleName()).matches();
            case "java.lang.System" -> argument == 2 && method.getSimpleName().contentEquals("arraycopy");
            default -> false;
        };
    }

    private static boolean isInStaticBlock(TreePath path) {
        return StreamSupport.stream(path.spliterator(), false)
                .anyMatch(tree -> tree instanceof BlockTree block && block.isStatic());
    }

    /**
     * Whether the field holds a new array that only its own top-level class can reach, and that only reads it once it
     * is initialised.
     */
    boolean isReadOnly(VariableTree tree, Element field) {
        return field.getModifiers().containsAll(Set.of(Modifier.PRIVATE, Modifier.FINAL))
                && tree.getInitializer() instanceof NewArrayTree
                && new Aliases(Javac.owner(field)).onlyRead(field, rank(field.asType()));
    }

    /** Follows an array, and its rows, through local variables and parameters. Whatever else it meets may write. */
    private final class Aliases {
        private record Alias(Element variable, int rank) {}

        private final TypeElement owner;
        private final String topLevel;
        private final Set<Alias> seen = new HashSet<>();

        Aliases(TypeElement owner) {
            this.owner = owner;
            topLevel = file.types.classRef(owner).topLevel();
        }

        boolean onlyRead(Element variable, int rank) {
            return !seen.add(new Alias(variable, rank))
                    || usesOf(variable).stream().allMatch(use -> reads(use, rank));
        }

        private boolean reads(TreePath array, int rank) {
            TreePath outer = array.getParentPath();
            return switch (outer.getLeaf()) {
                case ParenthesizedTree _, ConditionalExpressionTree _ -> reads(outer, rank);
                case ArrayAccessTree _ ->
                    isAssigned(outer) ? rank == 1 && isInitialising(outer) : rank == 1 || reads(outer, rank - 1);
                case MemberSelectTree select ->
                    select.getIdentifier().contentEquals("length")
                            || (rank == 1 && select.getIdentifier().contentEquals("clone"));
                case EnhancedForLoopTree loop -> rank == 1 || isReadThrough(loop.getVariable(), rank - 1);
                case VariableTree variable -> isReadThrough(variable, rank);
                case AssignmentTree assignment ->
                    outer.getParentPath().getLeaf() instanceof ExpressionStatementTree
                            && isReadThrough(assignment.getVariable(), rank);
                case MethodInvocationTree call ->
                    readsArgument(call, call.getArguments().indexOf(array.getLeaf()), rank);
                default -> false;
            };
        }

        /** Whether the code runs once, in a static block of the table's own class. */
        private boolean isInitialising(TreePath path) {
            return switch (path.getLeaf()) {
                case BlockTree block
                when block.isStatic() ->
                    file.findElement(path.getParentPath().getLeaf()).equals(Optional.of(owner));
                case LambdaExpressionTree _, ClassTree _ -> false;
                default -> isInitialising(path.getParentPath());
            };
        }

        private boolean isReadThrough(Tree variable, int rank) {
            return file.findElement(variable)
                    .filter(local ->
                            local.getKind() == ElementKind.LOCAL_VARIABLE || local.getKind() == ElementKind.PARAMETER)
                    .filter(local -> onlyRead(local, rank))
                    .isPresent();
        }

        /** Only where the body that runs is known, and is here. */
        private boolean readsArgument(MethodInvocationTree call, int argument, int rank) {
            return argument >= 0
                    && file.findElement(call).orElse(null) instanceof ExecutableElement method
                    && file.types.owner(method).topLevel().equals(topLevel)
                    && (method.getModifiers().contains(Modifier.STATIC)
                            || method.getModifiers().contains(Modifier.PRIVATE))
                    && !method.getModifiers().contains(Modifier.NATIVE)
                    && !method.isVarArgs()
                    && method.getKind() == ElementKind.METHOD
                    && argument < method.getParameters().size()
                    && onlyRead(method.getParameters().get(argument), rank);
        }
    }

    private List<TreePath> usesOf(Element variable) {
        return uses.getOrDefault(variable.getSimpleName().toString(), List.of()).stream()
                .filter(use -> file.findElement(use.getLeaf())
                        .filter(element -> Javac.isSound(element.asType()))
                        .map(variable::equals)
                        .orElse(true))
                .toList();
    }

    private static boolean isAssigned(TreePath element) {
        TreePath outer = element.getParentPath();
        return switch (outer.getLeaf()) {
            case ParenthesizedTree _ -> isAssigned(outer);
            case AssignmentTree assignment -> assignment.getVariable().equals(element.getLeaf());
            case CompoundAssignmentTree assignment -> assignment.getVariable().equals(element.getLeaf());
            case UnaryTree unary -> TermReader.isIncrement(unary);
            default -> false;
        };
    }

    private static int rank(TypeMirror type) {
        return type instanceof ArrayType array ? 1 + rank(array.getComponentType()) : 0;
    }
}
