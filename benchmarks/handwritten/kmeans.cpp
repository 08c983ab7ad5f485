// The arguments are the points and the centres. The key of a sum is its cluster times SLOTS, plus its axis.
#include <atomic>

#include "input.h"

constexpr int SLOTS = 16;
std::vector<double> centres;
int axes;
std::atomic<bool> moved;

struct Job : MapReduce<Job, Chunk, int, double, array_container<int, double, sum_combiner, 256 * SLOTS>> {
    void map(Chunk chunk, map_container& out) const {
        double point[SLOTS];
        while (chunk.at < chunk.end) {
            std::generate_n(point, axes, [&] { return chunk.next<double>(); });
            int nearest = 0;
            double least = INFINITY;
            for (int c = 0; c * axes < int(centres.size()); c++) {
                double squares = 0;
                for (int i = 0; i < axes; i++) {
                    squares += (point[i] - centres[c * axes + i]) * (point[i] - centres[c * axes + i]);
                }
                if (squares < least) {
                    least = squares;
                    nearest = c;
                }
            }
            if (chunk.next<int>() != nearest && !moved) {
                moved = true;
            }
            point[axes] = 1;
            for (int i = 0; i <= axes; i++) {
                emit_intermediate(out, nearest * SLOTS + i, point[i]);
            }
        }
    }
};

int main(int, char** argv) {
    Chunk given = chunks_of(argv[2])[0];
    axes = 1 + std::count(given.at, std::find(given.at, given.end, '\n'), ' ');
    while (given.at < given.end) {
        centres.push_back(given.next<double>());
    }
    for (auto& [key, sum] : run_on<Job>(argv[1])) {
        if (key % SLOTS == 0) {
            printf("%d", key / SLOTS);
        }
        printf(key % SLOTS == axes ? "\t%.17g\n" : "\t%.17g", sum);
    }
    fprintf(stderr, "moved = %s\n", moved ? "true" : "false");
}
