KERNEL lennardJones(double cutoff2, IN(int) counts, IN(int) neighbours, IN(Atom) atoms, OUT(double) forces, int n) {
    int i = globalX();
    if (i >= n) return;
    Atom a = atoms[i];
    double fx = 0, fy = 0, fz = 0;
    for (int k = 0; k < counts[i]; k++) {
        Atom b = atoms[neighbours[k * n + i]];
        double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z, r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff2) {
            double inverse2 = 1 / r2, inverse6 = inverse2 * inverse2 * inverse2;
            double strength = 48 * inverse6 * (inverse6 - 0.5) * inverse2;
            fx += strength * dx;
            fy += strength * dy;
            fz += strength * dz;
        }
    }
    forces[3 * i] = fx;
    forces[3 * i + 1] = fy;
    forces[3 * i + 2] = fz;
}

KERNEL sparseRows(IN(int) starts, IN(int) columns, IN(double) values, IN(double) x, OUT(double) y, int rows) {
    int row = globalX() / WARP, lane = threadIdx.x % WARP;
    if (row >= rows) return;
    double sum = 0;
    for (int k = starts[row] + lane; k < starts[row + 1]; k += WARP) sum += values[k] * x[columns[k]];
    sum = warpReduce(sum, Sum());
    if (lane == 0) y[row] = sum;
}

KERNEL crossSections(IN(double) energies, IN(int) materials, IN(int) starts, IN(int) nuclides, IN(double) densities,
                     IN(double) grids, IN(double) tables, OUT(double) result, int n, int points) {
    constexpr int CHANNELS = 5;
    int i = globalX();
    if (i >= n) return;
    double energy = energies[i], sums[CHANNELS] = {};
    int material = materials[i];
    for (int k = starts[material]; k < starts[material + 1]; k++) {
        int row = nuclides[k] * points, low = 0, high = points - 1;
        while (high - low > 1) {
            int middle = (low + high) >> 1;
            if (grids[row + middle] > energy) high = middle;
            else low = middle;
        }
        double t = (energy - grids[row + low]) / (grids[row + high] - grids[row + low]);
        for (int c = 0; c < CHANNELS; c++) {
            double below = tables[(row + low) * CHANNELS + c];
            sums[c] += densities[k] * (below + t * (tables[(row + high) * CHANNELS + c] - below));
        }
    }
    for (int c = 0; c < CHANNELS; c++) result[i * CHANNELS + c] = sums[c];
}

KERNEL transport(double thickness, double absorption, OUT(int) absorbed, int n) {
    constexpr int CELLS = 1024;
    if (globalX() >= n) return;
    unsigned long long state = (globalX() + 1) * 0x9E3779B97F4A7C15ull;
    auto uniform = [&] {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        return (state >> 11) * 0x1p-53;
    };
    double x = 0, direction = 1;
    while (true) {
        x -= direction * log(1 - uniform());
        if (x < 0 || x >= thickness) return;
        if (uniform() < absorption) break;
        direction = 2 * uniform() - 1;
    }
    atomicAdd(&absorbed[(int) (x / thickness * CELLS)], 1);
}

KERNEL idealGas(double gamma, IN(double) density, IN(double) energy, OUT(double) pressure, OUT(double) soundSpeed, int n) {
    int i = globalX();
    if (i >= n) return;
    pressure[i] = (gamma - 1) * density[i] * energy[i];
    soundSpeed[i] = sqrt(gamma * pressure[i] / density[i]);
}

KERNEL hexVolumes(IN(int) corners, IN(double) xs, IN(double) ys, IN(double) zs, OUT(double) volumes, int n) {
    constexpr int CORNERS = 8;
    int i = globalX();
    if (i >= n) return;
    double x[CORNERS], y[CORNERS], z[CORNERS];
    for (int c = 0; c < CORNERS; c++) {
        int node = corners[CORNERS * i + c];
        x[c] = xs[node];
        y[c] = ys[node];
        z[c] = zs[node];
    }
    auto triple = [&](int a, int b) {
        return (x[7] - x[0]) * ((y[a] - y[0]) * (z[b] - z[0]) - (z[a] - z[0]) * (y[b] - y[0]))
             + (y[7] - y[0]) * ((z[a] - z[0]) * (x[b] - x[0]) - (x[a] - x[0]) * (z[b] - z[0]))
             + (z[7] - z[0]) * ((x[a] - x[0]) * (y[b] - y[0]) - (y[a] - y[0]) * (x[b] - x[0]));
    };
    volumes[i] = (triple(1, 3) + triple(3, 2) + triple(2, 6) + triple(6, 4) + triple(4, 5) + triple(5, 1)) / 6;
}

KERNEL deposit(double charge, IN(double) xs, IN(double) ys, OUT(double) density, int n, int side) {
    int i = globalX();
    if (i >= n) return;
    double x = xs[i], y = ys[i];
    int column = (int) x, row = (int) y, cell = row * side + column;
    double right = x - column, up = y - row;
    atomicAdd(&density[cell], charge * (1 - up) * (1 - right));
    atomicAdd(&density[cell + 1], charge * (1 - up) * right);
    atomicAdd(&density[cell + side], charge * up * (1 - right));
    atomicAdd(&density[cell + side + 1], charge * up * right);
}

KERNEL su3(IN(float2) links, IN(float2) factors, OUT(float2) products, int n) {
    constexpr int DIRECTIONS = 4;
    int i = globalX(), link = i / 9, row = i % 9 / 3, column = i % 3;
    if (i >= n) return;
    float2 sum = {0, 0};
    for (int k = 0; k < 3; k++) {
        float2 a = links[9 * link + 3 * row + k], b = factors[9 * (link % DIRECTIONS) + 3 * k + column];
        sum.x += a.x * b.x - a.y * b.y;
        sum.y += a.x * b.y + a.y * b.x;
    }
    products[i] = sum;
}
