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
    /** How many threads fill a ring. On Hopper that is a warp, since one thread's work for all would not keep up. */
    private final int threads;

    /** Among those. */
    private final Expr thread;

    Producers(KernelIr kernel, Group group) {
        this.kernel = kernel;
        this.group = group;
        ptx = group.ptx;
        code = ptx.code();
        threads = ptx.isHopper() ? Warps.LANES : Group.PRODUCERS;
        thread = Emitter.and(group.thread.plus(-group.consumers()), threads - 1);
    }

    void run(List<Stmt> body) {
        List<Ring> rings = group.rings();
        if (!ptx.isHopper()) {
            serve(rings, body);
            ptx.run("cp.async.wait_all");
            return;
        }
        for (int warp = 0; warp < Math.min(rings.size(), Warps.IN_A_WARPGROUP); warp++) {
            List<Ring> own = IntStream.iterate(warp, ring -> ring < rings.size(), ring -> ring + Warps.IN_A_WARPGROUP)
                    .mapToObj(rings::get)
                    .toList();
            code.when(group.warp.is(Op.EQUAL, group.warps.count() + warp), () -> serve(own, body));
        }
    }

    /** The consumers report the faults. */
    private void serve(List<Ring> rings, List<Stmt> body) {
        Label end = new Label("produced");
        Set<Variable> right = TileUse.factors(body, 2);
        List<Stmt> own = Stmts.rewrite(body, stmt -> switch (stmt) {
            case Stmt.Tile load
            when load.op() == TileOp.LOAD ->
                code.capture(() -> group.ring(load.result())
                        .filter(rings::contains)
                        .ifPresent(ring -> fill(load, ring, right.contains(load.result()))));
            case Stmt.Fault _ -> List.of(new Stmt.Exit(stmt.origin(), end));
            default -> TileUse.isOnTiles(stmt) || stmt instanceof Stmt.Barrier ? List.of() : List.of(stmt);
        });
        List<Stmt> all = new ArrayList<>(List.of(new Stmt.Block(kernel.origin(), end, own)));
        all.addAll(code.capture(() -> rings.forEach(Ring::drain)));
        Stmts.duplicate(all, Map.of()).forEach(code::emit);
    }

    /** A load, with its lines along one axis of the view. */
    private record Copy(Window view, Window.Axis across, Window.Axis along, SwizzledTile tile, Expr slot) {
        int bytes() {
            return view.memory().unit().bytes();
        }

        Expr isInside() {
            return Exprs.and(across.covers(tile.lines()), along.covers(tile.lineBytes() / bytes()));
        }

        Expr address(Expr array, Chunk chunk) {
            Expr index = Exprs.binary(Op.ADD, chunk.lineStart, chunk.index);
            return Exprs.binary(Op.ADD, array, Exprs.binary(Op.MULTIPLY, index, Exprs.ofLong(bytes())));
        }

        int perChunk() {
            return SwizzledTile.CHUNK / bytes();
        }
    }

    private void fill(Stmt.Tile load, Ring ring, boolean isRight) {
        code.moveTo(load.origin());
        Window view = Window.of(load, code);
        Optional<TensorMap> map = ptx.isHopper() ? TensorMaps.of(kernel, load, isRight) : Optional.empty();
        ring.awaitFree();
        if (ptx.isHopper()) {
            // A lane that fell behind the one that fills the stage could miss a round.
            ptx.warpBarrier();
        }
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
        Consumer<Boolean> copies = toBoth -> IntStream.range(0, tile.panels())
                .forEach(panel -> ptx.run(
                        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                                + (toBoth ? ".multicast::cluster" : "")
                                + " [$0], [$1, {$2, $3, $4}], [$5]"
                                + (toBoth ? ", 3" : ""),
                        copy.slot.plus((long) panel * tile.panelBytes()),
                        address.read(),
                        x.toInt().plus(panel * tile.width() / copy.bytes()),
                        y.toInt(),
                        z.toInt(),
                        ring.full()));
        code.choose(
                suits,
                () -> code.when(thread.is(Op.EQUAL, 0), () -> {
                    ptx.run(
                            "mbarrier.arrive.expect_tx.shared.b64 _, [$0], " + tile.panels() * tile.panelBytes(),
                            ring.full());
                    code.split(
                            ring.isShared,
                            toBoth -> code.when(toBoth ? ring.hasTurn() : Exprs.TRUE, () -> copies.accept(toBoth)));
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
            code.choose(isAligned, () -> inChunks(copy, Stmt.Hint.ROLLED), () -> inElements(copy));
            ptx.run("cp.async.wait_all");
            ptx.publish();
            ptx.warpBarrier();
            code.when(thread.is(Op.EQUAL, 0), () -> ring.arrive(ring.full()));
            return;
        }
        code.split(isAligned, isWide -> {
            if (isWide) {
                code.choose(copy.isInside(), () -> inWholeChunks(copy), () -> inChunks(copy, Stmt.Hint.UNROLL));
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
        int step = threads / inLine;
        // On Hopper this way is rare. The shuffle stops the assembler from keeping its addresses in registers all the
        // time.
        Expr own = ptx.isHopper() ? ptx.butterfly(thread, 0) : thread;
        Expr line = code.let("line", Emitter.quotient(own, inLine));
        Expr chunk = code.let("chunk", Emitter.and(own, inLine - 1));
        Expr inSlot = chunk.times(SwizzledTile.CHUNK);
        Expr origin = code.let("origin", copy.slot.plus(tile.offset(line, inSlot)));
        Expr firstLine = code.let("first_line", copy.across.index(line));
        Expr firstStart = code.let("first_start", copy.across.advance(copy.view.offset(), firstLine));
        code.loop(Math.ceilDiv(tile.lines(), step), hint, round -> {
            Expr skipped = round.times(step);
            // The chunks' order in a line comes round again after eight lines.
            Expr target = step % 8 == 0
                    ? origin.plus(skipped.times(tile.width()))
                    : code.let("target", copy.slot.plus(tile.offset(line.plus(skipped), inSlot)));
            Expr hasLine = code.let("has_line", copy.across.has(Exprs.binary(Op.ADD, firstLine, skipped.toLong())));
            Expr start = code.let("line_start", copy.across.advance(firstStart, skipped.toLong()));
            code.when(
                    tile.lines() % step == 0 ? Exprs.TRUE : line.plus(skipped).is(Op.LESS, tile.lines()),
                    () -> code.loop(
                            tile.panels(),
                            hint,
                            panel -> body.accept(new Chunk(
                                    target.plus(panel.times(tile.panelBytes())),
                                    start,
                                    hasLine,
                                    code.let(
                                            "index",
                                            copy.along.index(panel.times(inLine)
                                                    .plus(chunk)
                                                    .times(copy.perChunk())))))));
        });
    }

    /** With no edge to mind, a chunk costs little more than its instruction. */
    private void inWholeChunks(Copy copy) {
        Expr array = ptx.startOf(copy.view.memory());
        eachChunk(
                copy,
                Stmt.Hint.UNROLL,
                chunk -> ptx.run(
                        "cp.async.cg.shared.global [$0], [$1], 16, 16", chunk.target, copy.address(array, chunk)));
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
            ptx.run(
                    "cp.async.cg.shared.global [$0], [$1], 16, $2",
                    chunk.target,
                    copy.address(array, chunk),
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
