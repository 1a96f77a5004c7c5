package dev.weft.processor.target.tensorcore;

import dev.weft.processor.ir.Expr;
import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.KernelIr;
import dev.weft.processor.ir.Label;
import dev.weft.processor.ir.Op;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.TileOp;
import dev.weft.processor.ir.Type;
import dev.weft.processor.ir.Variable;
import dev.weft.processor.target.TensorMap;
import dev.weft.processor.tile.Emitter;
import dev.weft.processor.tile.TileUse;
import dev.weft.processor.tile.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * The warps that load factors. They run the kernel's scalar code, so they come to the same loads as the consumers, but
 * ahead of them. Each load takes the fastest way that its view allows: the copy engine, 16 bytes a thread, or elements.
 */
final class Producers {
    /** The copy engine's coordinates are {@code int}s, and this leaves room for a tile. */
    private static final long LARGEST_COORDINATE = 1L << 30;

    private final KernelIr kernel;
    private final Group group;
    private final Ptx ptx;
    private final Emitter code;
    private final Expr thread;
    private final Expr isLeader;

    Producers(KernelIr kernel, Group group) {
        this.kernel = kernel;
        this.group = group;
        ptx = group.ptx;
        code = ptx.code();
        thread = group.thread.plus(-group.consumers());
        isLeader = thread.is(Op.EQUAL, 0);
    }

    /** The consumers report the faults. */
    void run(List<Stmt> body) {
        Label end = new Label("produced");
        Set<Variable> right = TileUse.factors(body, 2);
        List<Stmt> own = Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Tile load
            when load.op() == TileOp.LOAD ->
                code.capture(() ->
                        group.ring(load.result()).ifPresent(ring -> fill(load, ring, right.contains(load.result()))));
            case Stmt.Fault _ -> List.of(new Stmt.Exit(stmt.origin(), end));
            default -> TileUse.isOnTiles(stmt) || stmt instanceof Stmt.Barrier ? List.of() : List.of(stmt);
        });
        Stmts.duplicate(List.of(new Stmt.Block(kernel.origin(), end, own)), Map.of())
                .forEach(code::emit);
        if (!ptx.isHopper()) {
            ptx.run("cp.async.wait_all");
        }
    }

    /** A load, with its lines along one axis of the view. */
    private record Copy(Window view, Window.Axis across, Window.Axis along, SwizzledTile tile, Expr slot) {
        int bytes() {
            return view.memory().unit().bytes();
        }

        int perChunk() {
            return SwizzledTile.CHUNK / bytes();
        }
    }

    private void fill(Stmt.Tile load, Ring ring, boolean isRight) {
        code.moveTo(load.origin());
        Window view = Window.of(load, code);
        Optional<TensorMap> map = ptx.isHopper() ? TensorMaps.of(kernel, load, isRight) : Optional.empty();
        // A thread that waited for only some stages could lose count of the rounds.
        code.when(ptx.isHopper() ? isLeader : Exprs.TRUE, ring::awaitFree);
        Expr slot = code.let("slot", ring.slot());
        code.split(Factor.isColumnMajor(load.type(), isRight, view), byColumns -> {
            Copy copy = new Copy(
                    view,
                    byColumns ? view.columns() : view.rows(),
                    byColumns ? view.rows() : view.columns(),
                    SwizzledTile.of(load.type(), byColumns),
                    slot);
            if (map.isPresent()) {
                byEngine(copy, map.get(), byColumns ? TensorMap.DENSE_COLUMNS : TensorMap.DENSE_ROWS, ring);
            } else {
                byThreads(copy, ring);
            }
        });
        ring.advance();
    }

    private void byEngine(Copy copy, TensorMap map, int wantedForm, Ring ring) {
        Variable address = Variable.value("map", Type.LONG);
        Variable form = Variable.value("form", Type.INT);
        code.emit(new Stmt.Intrinsic(code.origin(), map, List.of(address, form), List.of()));
        Expr x = copy.along.start();
        Expr y = copy.across.start();
        Expr z = Emitter.quotient(copy.view.offset(), copy.perChunk());
        Expr all = Exprs.binary(Op.OR, x, Exprs.binary(Op.OR, y, z));
        Expr suits = Exprs.and(
                Exprs.and(
                        form.read().is(Op.EQUAL, wantedForm),
                        Emitter.areMultiples(copy.perChunk(), x, copy.view.offset())),
                Exprs.binary(Op.IN_BOUNDS, all, Exprs.ofLong(LARGEST_COORDINATE)));
        SwizzledTile tile = copy.tile;
        code.choose(
                suits,
                () -> code.when(isLeader, () -> {
                    ptx.run(
                            "mbarrier.arrive.expect_tx.shared.b64 _, [$0], " + tile.panels() * tile.panelBytes(),
                            ring.full());
                    for (long panel = 0; panel < tile.panels(); panel++) {
                        ptx.run(
                                "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                                        + " [$0], [$1, {$2, $3, $4}], [$5]",
                                copy.slot.plus(panel * tile.panelBytes()),
                                address.read(),
                                x.toInt().plus(panel * tile.width() / copy.bytes()),
                                y.toInt(),
                                z.toInt(),
                                ring.full());
                    }
                }),
                () -> byThreads(copy, ring));
    }

    private void byThreads(Copy copy, Ring ring) {
        Expr first = Exprs.binary(
                Op.ADD,
                kernel.startOf(copy.view.memory()),
                Exprs.binary(Op.ADD, copy.view.offset(), copy.along.start()));
        Expr isAligned = Exprs.and(
                copy.along.stride().is(Op.EQUAL, 1),
                Emitter.areMultiples(copy.perChunk(), first, copy.along.start(), copy.across.stride()));
        if (ptx.isHopper()) {
            group.producersBarrier();
            code.choose(isAligned, () -> inChunks(copy, Stmt.Hint.ROLLED), () -> inElements(copy));
            ptx.run("cp.async.wait_all");
            ptx.publish();
            group.producersBarrier();
            code.when(isLeader, () -> ring.arrive(ring.full()));
            return;
        }
        code.split(isAligned, isWide -> {
            if (isWide) {
                inChunks(copy, Stmt.Hint.UNROLL);
                ptx.run("cp.async.mbarrier.arrive.noinc.shared.b64 [$0]", ring.full());
            } else {
                inElements(copy);
                ring.arrive(ring.full());
            }
        });
    }

    /** One chunk of a thread: where it goes, its line and whether the view has that, and its index along the line. */
    private record Chunk(Expr target, Expr lineStart, Expr hasLine, Expr index) {}

    private void eachChunk(Copy copy, Stmt.Hint hint, Consumer<Chunk> body) {
        SwizzledTile tile = copy.tile;
        int inLine = tile.width() / SwizzledTile.CHUNK;
        int step = Group.PRODUCERS / inLine;
        // On Hopper this way is rare. The shuffle stops the assembler from keeping its addresses in registers all the
        // time.
        Expr own = ptx.isHopper() ? ptx.butterfly(thread, 0) : thread;
        Expr line = code.let("line", Emitter.quotient(own, inLine));
        Expr chunk = code.let("chunk", Emitter.and(own, inLine - 1));
        Expr target = code.let("target", copy.slot.plus(tile.offset(line, chunk.times(SwizzledTile.CHUNK))));
        Expr firstLine = code.let("first_line", copy.across.index(line));
        Expr firstStart = code.let("first_start", copy.across.advance(copy.view.offset(), firstLine));
        code.loop(Math.ceilDiv(tile.lines(), step), hint, round -> {
            Expr skipped = round.times(step);
            Expr hasLine = code.let("has_line", copy.across.has(Exprs.binary(Op.ADD, firstLine, skipped.toLong())));
            Expr start = code.let("line_start", copy.across.advance(firstStart, skipped.toLong()));
            code.when(
                    tile.lines() % step == 0 ? Exprs.TRUE : line.plus(skipped).is(Op.LESS, tile.lines()),
                    () -> code.loop(
                            tile.panels(),
                            hint,
                            panel -> body.accept(new Chunk(
                                    target.plus(skipped.times(tile.width())).plus(panel.times(tile.panelBytes())),
                                    start,
                                    hasLine,
                                    code.let(
                                            "index",
                                            copy.along.index(panel.times(inLine)
                                                    .plus(chunk)
                                                    .times(copy.perChunk())))))));
        });
    }

    /** The instruction reads only so many bytes, and writes zeros for the rest. */
    private void inChunks(Copy copy, Stmt.Hint hint) {
        Expr array = ptx.startOf(copy.view.memory());
        eachChunk(copy, hint, chunk -> {
            Expr left = Exprs.binary(Op.SUBTRACT, copy.along.extent(), chunk.index);
            Expr elements =
                    Exprs.binary(Op.MIN, left, Exprs.ofLong(copy.perChunk())).toInt();
            Expr zero = Exprs.ofInt(0);
            Expr inLine = Exprs.select(
                    copy.along.has(chunk.index), Exprs.binary(Op.MULTIPLY, elements, Exprs.ofInt(copy.bytes())), zero);
            Expr offset = Exprs.binary(
                    Op.MULTIPLY, Exprs.binary(Op.ADD, chunk.lineStart, chunk.index), Exprs.ofLong(copy.bytes()));
            ptx.run(
                    "cp.async.cg.shared.global [$0], [$1], 16, $2",
                    chunk.target,
                    Exprs.binary(Op.ADD, array, offset),
                    Exprs.select(chunk.hasLine, inLine, zero));
        });
    }

    private void inElements(Copy copy) {
        eachChunk(copy, Stmt.Hint.ROLLED, chunk -> {
            List<Expr> operands = new ArrayList<>(List.of(chunk.target));
            IntStream.range(0, copy.perChunk())
                    .mapToObj(element -> {
                        Expr index = code.let("index", Exprs.binary(Op.ADD, chunk.index, Exprs.ofLong(element)));
                        Expr stored = new Expr.Load(copy.view.at(copy.along.advance(chunk.lineStart, index)));
                        return code.let(
                                "element",
                                Exprs.select(Exprs.and(chunk.hasLine, copy.along.has(index)), stored, Exprs.ofInt(0)));
                    })
                    .gather(Gatherers.windowFixed(Integer.BYTES / copy.bytes()))
                    .forEach(parts -> operands.add(Emitter.pack(parts)));
            ptx.emit("st.shared.v4.b32 [$0], " + Ptx.vector(1, 4), List.of(), operands);
        });
    }
}
