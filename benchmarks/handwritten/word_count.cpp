#include "input.h"

using Word = std::string_view;

struct Job : MapReduce<Job, Chunk, Word, long, hash_container<Word, long, sum_combiner, std::hash<Word>>> {
    void map(Chunk chunk, map_container& out) const {
        char* upper = new char[chunk.end - chunk.at];  // The keys point into it.
        char* end = std::transform(chunk.at, chunk.end, upper, [](char c) { return is_letter(c) ? c & ~32 : c; });
        for_each_word(upper, end, [&](Word word) { emit_intermediate(out, word, 1); });
    }
};

int main(int, char** argv) {
    for (auto& [word, count] : run_on<Job>(argv[1])) {
        printf("%.*s\t%ld\n", int(word.size()), word.data(), count);
    }
}
