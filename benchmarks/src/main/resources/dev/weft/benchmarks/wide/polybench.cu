KERNEL gemm(float alpha, float beta, IN(float) a, IN(float) b, OUT(float) c, int columns, int rows, int depth) {
    int i = globalY(), j = globalX();
    if (i >= rows || j >= columns) return;
    float sum = 0;
    for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[k * columns + j];
    c[i * columns + j] = alpha * sum + beta * c[i * columns + j];
}

KERNEL syr2k(int m, double alpha, IN(double) a, IN(double) b, OUT(double) c, int n, int) {
    int i = globalY(), j = globalX();
    if (i >= n || j > i) return;
    for (int k = 0; k < m; k++) c[i * n + j] += alpha * (a[j * m + k] * b[i * m + k] + b[j * m + k] * a[i * m + k]);
}

KERNEL gesummv(double alpha, double beta, IN(double) a, IN(double) b, IN(double) x, OUT(double) y, int n) {
    int row = globalX();
    if (row >= n) return;
    double ax = 0, bx = 0;
    for (int j = 0; j < n; j++) {
        ax += a[row * n + j] * x[j];
        bx += b[row * n + j] * x[j];
    }
    y[row] = alpha * ax + beta * bx;
}

KERNEL covariance(IN(float) data, IN(float) means, OUT(float) result, int m, int, int n) {
    int i = globalY(), j = globalX();
    if (j >= m || j < i) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += (data[k * m + i] - means[i]) * (data[k * m + j] - means[j]);
    result[i * m + j] = result[j * m + i] = sum / (n - 1);
}

KERNEL heat3d(IN(double) a, OUT(double) b, int interior, int, int) {
    int n = interior + 2, i = blockIdx.z + 1, j = globalY() + 1, k = globalX() + 1;
    if (j > interior || k > interior) return;
    int p = (i * n + j) * n + k;
    double alongI = a[p + n * n] - 2 * a[p] + a[p - n * n];
    double alongJ = a[p + n] - 2 * a[p] + a[p - n];
    double alongK = a[p + 1] - 2 * a[p] + a[p - 1];
    b[p] = a[p] + 0.125 * (alongI + alongJ + alongK);
}

KERNEL fdtd(IN(float) ex, IN(float) ey, OUT(float) hz, int width, int height) {
    int y = globalY(), x = globalX();
    if (x >= width || y >= height) return;
    float curl = ex[y * (width + 1) + x + 1] - ex[y * (width + 1) + x] + ey[(y + 1) * width + x] - ey[y * width + x];
    hz[y * width + x] -= 0.7f * curl;
}

KERNEL adi(double r, IN(double) u, OUT(double) factors, OUT(double) v, int interior, int rows) {
    int n = interior + 2, x = globalX() + 1;
    if (x > interior) return;
    for (int y = 1; y < rows - 1; y++) {
        int p = y * n + x;
        double right = r * u[p - 1] + (1 - 2 * r) * u[p] + r * u[p + 1];
        double diagonal = 1 + 2 * r - r * factors[p - n];
        factors[p] = r / diagonal;
        v[p] = (right + r * v[p - n]) / diagonal;
    }
    for (int y = rows - 2; y > 0; y--) v[y * n + x] += factors[y * n + x] * v[(y + 1) * n + x];
}

KERNEL floydWarshall(int k, IN(int) paths, OUT(int) next, int n, int) {
    int i = globalY(), j = globalX();
    if (i < n && j < n) next[i * n + j] = min(paths[i * n + j], paths[i * n + k] + paths[k * n + j]);
}
