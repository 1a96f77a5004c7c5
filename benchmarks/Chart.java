// Draws docs/performance.svg from the rows of the first table in docs/performance.md whose peer is CUDA or PyTorch.
// Run it from the project's root: java benchmarks/Chart.java

static final Map<String, String> COLOURS = Map.of("CUDA", "#2a6fb0", "PyTorch", "#d9822b");
static final String TITLE = "Naive Java kernels on an H100: Weft's rate over the peer's";
static final int WIDTH = 720;
static final int LEFT = 180;
static final int TOP = 56;
static final int BAR = 18;
static final int GAP = 10;
static final int LONGEST_BAR = 420;

record Row(String name, String peer, double ratio) {}

final StringBuilder svg = new StringBuilder();

void main() throws IOException {
    Map<String, List<Row>> benchmarks = Files.readAllLines(Path.of("docs/performance.md")).stream()
            .dropWhile(line -> !line.startsWith("|"))
            .takeWhile(line -> line.startsWith("|"))
            .map(line -> line.split(" *\\| *"))
            .filter(cells -> cells.length == 7 && COLOURS.containsKey(cells[2]))
            .map(cells -> new Row(cells[1].replace("`", ""), cells[2], Double.parseDouble(cells[5])))
            .collect(Collectors.groupingBy(Row::name, LinkedHashMap::new, Collectors.toList()));
    List<Row> rows = benchmarks.values().stream().flatMap(List::stream).toList();
    double scale = LONGEST_BAR / Math.max(1, rows.stream().mapToDouble(Row::ratio).max().orElseThrow());
    int bottom = TOP + rows.size() * BAR + benchmarks.size() * GAP;

    add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
            WIDTH, bottom + 30);
    add("<rect width='100%%' height='100%%' fill='white'/>");
    add("<text x='16' y='28' font-size='16' font-weight='bold'>%s</text>", TITLE);
    int y = TOP;
    for (List<Row> group : benchmarks.values()) {
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>",
                LEFT - 8, y + group.size() * BAR / 2 + 4, group.getFirst().name());
        for (Row row : group) {
            bar(row, y, scale);
            y += BAR;
        }
        y += GAP;
    }
    add("<path d='M%.0f %d V%d' stroke='black' stroke-dasharray='4 3'/>", LEFT + scale, TOP - 8, bottom);
    add("<text x='%.0f' y='%d' text-anchor='middle'>as fast as the peer</text>", LEFT + scale, bottom + 16);
    add("</svg>");
    Files.writeString(Path.of("docs/performance.svg"), svg);
}

void bar(Row row, int y, double scale) {
    add("<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>",
            LEFT, y, row.ratio() * scale, BAR - 2, COLOURS.get(row.peer()));
    add("<text x='%.0f' y='%d'>%.2f × %s</text>",
            LEFT + Math.max(1, row.ratio()) * scale + 8, y + 13, row.ratio(), row.peer());
}

void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
}
