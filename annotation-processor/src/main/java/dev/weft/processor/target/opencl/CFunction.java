package dev.weft.processor.target.opencl;

import dev.weft.processor.analysis.Declarations;
import dev.weft.processor.ir.Address;
import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Origin;
import dev.weft.processor.ir.Scope;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.model.Primitive;
import dev.weft.processor.target.FunctionWriter;
import dev.weft.processor.target.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the statements of one OpenCL C function. */
final class CFunction extends FunctionWriter {
    /** NVIDIA's compiler splits an access with more lanes, so narrow elements then travel in ints. */
    private static final int MOST_LANES = 4;

    private final CExpressions expressions;
    private final Names names;
    private final Prelude prelude;
    private final boolean showsLines;
    private final @Nullable Label end;

    private CFunction(List<Stmt> body, Names names, Prelude prelude, boolean showsLines) {
        super(new CExpressions(names, prelude), new Declarations(body, _ -> true));
        expressions = new CExpressions(names, prelude);
        this.names = names;
        this.prelude = prelude;
        this.showsLines = showsLines;
        end = !body.isEmpty() && body.getLast() instanceof Stmt.Block last ? last.label() : null;
    }

    static String write(List<Stmt> body, Names names, Prelude prelude, boolean showsLines) {
        CFunction function = new CFunction(body, names, prelude, showsLines);
        function.indented(body);
        return function.text();
    }

    @Override
    protected String typeName(Variable variable) {
        return variable.isFaultFlag() ? prelude.use("flag") : CNames.type(variable.type());
    }

    @Override
    protected boolean showsLines() {
        return showsLines;
    }

    @Override
    protected void loop(Stmt.Loop loop, String heading, List<Stmt> body, boolean jumpedTo) {
        if (loop.hint() != Stmt.Hint.NONE) {
            line(loop.unroll() ? "#pragma unroll" : "#pragma unroll 1");
        }
        braces(heading, body);
        if (jumpedTo) {
            line(names.of(loop.label()) + ":;");
        }
    }

    @Override
    protected void other(Stmt stmt) {
        switch (stmt) {
            case Stmt.Store store ->
                line(expressions.place(store.address()) + " = " + expressions.write(store.value()) + ";");
            case Stmt.LoadVector load -> loadVector(load);
            case Stmt.StoreVector store -> storeVector(store);
            case Stmt.Atomic atomic -> atomic(atomic);
            case Stmt.Fence _ -> intrinsic(stmt, "fence");
            case Stmt.Barrier barrier ->
                intrinsic(stmt, barrier.scope() == Scope.GROUP ? "barrier" : "sub_group_barrier");
            case Stmt.Shuffle _ -> intrinsic(stmt, "shuffle");
            case Stmt.Ballot _ -> intrinsic(stmt, "ballot");
            case Stmt.SumLanes _ -> intrinsic(stmt, "sum_lanes");
            case Stmt.Perform perform -> line(expressions.write(perform.call()) + ";");
            case Stmt.Block block -> {
                list(block.body());
                if (!block.label().equals(end)) {
                    line(names.of(block.label()) + ":;");
                }
            }
            case Stmt.Exit(Origin _, Label label) ->
                line(
                        label.equals(end)
                                ? "return;"
                                : isInnermostLoop(label) ? "break;" : "goto " + names.of(label) + ";");
            default -> throw new IllegalArgumentException("OpenCL C has no " + stmt);
        }
    }

    private void intrinsic(Stmt stmt, String name) {
        Variable target = Stmts.targets(stmt).stream().findFirst().orElse(null);
        line(into(stmt, target) + expressions.intrinsic(name, expressions.writeAll(Stmts.operands(stmt))) + ";");
    }

    private void atomic(Stmt.Atomic atomic) {
        Address address = atomic.address();
        String space = CNames.space(address.memory());
        List<Text> arguments = new ArrayList<>(List.of(expressions.pointer(address)));
        arguments.addAll(expressions.writeAll(atomic.operands()));
        String family = address.type() == Type.LONG ? "atom_" : "atomic_";
        String function = switch (atomic.op()) {
            case LOAD -> prelude.use("load_" + space + "_" + address.type());
            case EXCHANGE -> family + "xchg";
            case COMPARE_AND_EXCHANGE -> family + "cmpxchg";
            default ->
                address.type().isFloating()
                        ? prelude.use("add_" + space + "_" + address.type())
                        : family + atomic.op().name().toLowerCase(Locale.ROOT);
        };
        line(into(atomic, atomic.target()) + Text.call(function, arguments) + ";");
    }

    private void loadVector(Stmt.LoadVector load) {
        Type.Vector carrier = carrier(load.vector());
        Primitive element = load.address().element();
        int perLane = load.targets().size() / carrier.lanes();
        String vector = names.fresh(load.address().memory().name() + "_vector");
        line(CNames.type(carrier) + " " + vector + " = " + vectorAt(load.address(), carrier) + ";");
        for (int i = 0; i < load.targets().size(); i++) {
            Text value = Text.primary(vector + "." + "xyzw".charAt(i / perLane));
            if (perLane > 1) {
                value = value.infix(">>", Text.primary("" + i % perLane * element.bytes() * Byte.SIZE))
                        .cast(CNames.type(element));
            }
            line(into(load, load.targets().get(i)) + value + ";");
        }
    }

    private void storeVector(Stmt.StoreVector store) {
        Type.Vector carrier = carrier(store.vector());
        List<Text> lanes = store.values().stream()
                .gather(Gatherers.windowFixed(store.values().size() / carrier.lanes()))
                .map(parts -> expressions.write(parts.size() == 1 ? parts.getFirst() : packed(parts)))
                .map(lane -> carrier.primitive().bytes() < Integer.BYTES
                        ? lane.cast(CNames.type(carrier.primitive()))
                        : lane)
                .toList();
        line(vectorAt(store.address(), carrier) + " = " + Text.call("(" + CNames.type(carrier) + ") ", lanes) + ";");
    }

    private static Type.Vector carrier(Type.Vector vector) {
        return vector.lanes() > MOST_LANES ? new Type.Vector(Primitive.INT, vector.bytes() / Integer.BYTES) : vector;
    }

    /** The int that the parts fill, from its low bits up. */
    private static Expr packed(List<Expr> parts) {
        int bits = Integer.SIZE / parts.size();
        return IntStream.range(0, parts.size())
                .mapToObj(i -> Exprs.binary(
                        Op.SHIFT_LEFT,
                        Exprs.binary(Op.AND, parts.get(i), Exprs.ofInt((1 << bits) - 1)),
                        Exprs.ofInt(i * bits)))
                .reduce(Exprs.ofInt(0), (low, high) -> Exprs.binary(Op.OR, low, high));
    }

    private String vectorAt(Address address, Type.Vector vector) {
        return "*(__" + CNames.space(address.memory()) + " " + CNames.type(vector) + " *) "
                + expressions.pointer(address);
    }
}
