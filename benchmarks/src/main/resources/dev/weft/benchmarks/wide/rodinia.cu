KERNEL hotspot(IN(float) heat, IN(float) power, OUT(float) next, int width, int height) {
    constexpr int PADDED = TILE + 2;
    __shared__ float tile[PADDED][PADDED];
    for (int k = threadIdx.y * TILE + threadIdx.x; k < PADDED * PADDED; k += TILE * TILE) {
        int y = min(max((int) blockIdx.y * TILE + k / PADDED - 1, 0), height - 1);
        int x = min(max((int) blockIdx.x * TILE + k % PADDED - 1, 0), width - 1);
        tile[k / PADDED][k % PADDED] = heat[y * width + x];
    }
    __syncthreads();
    if (globalX() >= width || globalY() >= height) return;
    int y = threadIdx.y + 1, x = threadIdx.x + 1, i = globalY() * width + globalX();
    float t = tile[y][x], vertical = tile[y - 1][x] + tile[y + 1][x], horizontal = tile[y][x - 1] + tile[y][x + 1];
    next[i] = t + 0.3f * (power[i] + (vertical - 2 * t) * 0.1f + (horizontal - 2 * t) * 0.2f + (80 - t) * 0.01f);
}

KERNEL srad(float speckle, IN(float) image, OUT(float) coefficients, int width, int height) {
    int x = globalX(), y = globalY(), i = y * width + x;
    if (x >= width || y >= height) return;
    float c = image[i];
    float n = image[y > 0 ? i - width : i] - c, s = image[y < height - 1 ? i + width : i] - c;
    float w = image[x > 0 ? i - 1 : i] - c, e = image[x < width - 1 ? i + 1 : i] - c;
    float gradient = (n * n + s * s + w * w + e * e) / (c * c);
    float laplacian = (n + s + w + e) / c;
    float mean = 1 + 0.25f * laplacian;
    float variation = (0.5f * gradient - 0.0625f * laplacian * laplacian) / (mean * mean);
    coefficients[i] = fminf(fmaxf(1 / (1 + (variation - speckle) / (speckle * (1 + speckle))), 0), 1);
}

KERNEL kmeans(int clusters, int features, IN(float) points, IN(float) centres, OUT(int) labels, int n) {
    int point = globalX(), best = 0;
    if (point >= n) return;
    float least = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float d = points[f * n + point] - centres[c * features + f];
            distance += d * d;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    labels[point] = best;
}

KERNEL nearest(float latitude, float longitude, IN(float2) places, OUT(float) distances, int n) {
    int i = globalX();
    if (i >= n) return;
    float2 place = places[i];
    float north = place.x - latitude, east = place.y - longitude;
    distances[i] = sqrtf(north * north + east * east);
}

KERNEL bfs(int level, IN(int) starts, IN(int) edges, IN(signed char) depths, OUT(signed char) next, int n) {
    int node = globalX();
    if (node >= n || depths[node] != level) return;
    for (int e = starts[node]; e < starts[node + 1]; e++) {
        int neighbour = edges[e];
        if (depths[neighbour] < 0) next[neighbour] = 1;
    }
}

KERNEL treeSearch(int height, IN(int) keys, IN(int) queries, OUT(int) positions, int n) {
    constexpr int FANOUT = 16;
    int i = globalX();
    if (i >= n) return;
    int query = queries[i], node = 0, entry = 0;
    for (int level = 0; level < height; level++) {
        entry = node * FANOUT;
        int end = entry + FANOUT - 1;
        while (entry < end && keys[entry + 1] <= query) entry++;
        node = entry + 1;
    }
    positions[i] = keys[entry] == query ? entry : -1;
}

KERNEL alignment(int gap, IN(signed char) reads, IN(signed char) reference, IN(int) similarity, OUT(int) scores, int n) {
    constexpr int LENGTH = 32, LETTERS = 20;
    int read = globalX(), row[LENGTH + 1];
    if (read >= n) return;
    for (int j = 0; j <= LENGTH; j++) row[j] = -gap * j;
    for (int i = 0; i < LENGTH; i++) {
        int letter = reads[i * n + read], diagonal = row[0];
        row[0] -= gap;
        for (int j = 1; j <= LENGTH; j++) {
            int matched = diagonal + similarity[letter * LETTERS + reference[j - 1]];
            diagonal = row[j];
            row[j] = max(matched, max(row[j], row[j - 1]) - gap);
        }
    }
    scores[read] = row[LENGTH];
}

KERNEL boxForces(double decay, IN(int) starts, IN(int) boxes, IN(Atom) atoms, OUT(double) forces, int) {
    constexpr int PER_BOX = 128;
    __shared__ Atom others[PER_BOX];
    if (threadIdx.x >= PER_BOX) return;
    int i = blockIdx.x * PER_BOX + threadIdx.x;
    Atom a = atoms[i];
    double fx = 0, fy = 0, fz = 0;
    for (int box = starts[blockIdx.x]; box < starts[blockIdx.x + 1]; box++) {
        others[threadIdx.x] = atoms[boxes[box] * PER_BOX + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < PER_BOX; j++) {
            Atom b = others[j];
            double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
            double strength = 2 * b.charge * exp(-decay * (dx * dx + dy * dy + dz * dz));
            fx += strength * dx;
            fy += strength * dy;
            fz += strength * dz;
        }
        __syncthreads();
    }
    forces[3 * i] = fx;
    forces[3 * i + 1] = fy;
    forces[3 * i + 2] = fz;
}

KERNEL gaussian(int pivot, IN(float) multipliers, IN(float) pivotRow, OUT(float) a, int, int, int n) {
    int row = pivot + 1 + globalY(), column = pivot + 1 + globalX();
    if (row < n && column < n) a[row * n + column] -= multipliers[row] * pivotRow[column];
}

struct Flow {
    float density;
    Vec3 momentum;
    float energy;

    __device__ Flow plus(float s, Flow f) const {
        return {density + s * f.density, momentum + f.momentum * s, energy + s * f.energy};
    }
    __device__ float pressure() const { return 0.4f * (energy - 0.5f * dot(momentum, momentum) / density); }
    __device__ float waveSpeed() const {
        return sqrtf(dot(momentum, momentum)) / density + sqrtf(1.4f * pressure() / density);
    }
    __device__ Flow flux(Vec3 normal) const {
        float speed = dot(momentum, normal) / density, p = pressure();
        return {density * speed, momentum * speed + normal * p, (energy + p) * speed};
    }
};

KERNEL eulerFlux(IN(int) neighbours, IN(Vec3) normals, IN(Flow) cells, OUT(Flow) fluxes, int n) {
    constexpr int FACES = 4;
    int i = globalX();
    if (i >= n) return;
    Flow own = cells[i], sum = {};
    for (int face = 0; face < FACES; face++) {
        Flow other = cells[neighbours[FACES * i + face]];
        Vec3 normal = normals[FACES * i + face];
        float damping = 0.5f * sqrtf(dot(normal, normal)) * fmaxf(own.waveSpeed(), other.waveSpeed());
        sum = sum.plus(0.5f, own.flux(normal)).plus(0.5f, other.flux(normal)).plus(damping, own).plus(-damping, other);
    }
    fluxes[i] = sum;
}
