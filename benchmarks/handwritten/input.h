// What the hand-written Phoenix++ programs share: a mapped file, cut at line ends.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <charconv>
#include <cstring>
#include <string_view>

#include "map_reduce.h"

struct Chunk {
    char* at;
    char* end;

    template <class Number>
    Number next() {
        Number value{};
        at += std::from_chars(at, end, value).ptr - at + 1;
        return value;
    }
};

inline std::vector<Chunk> chunks_of(const char* path) {
    int file = open(path, O_RDONLY);
    struct stat status;
    CHECK_ERROR(file < 0 || fstat(file, &status) != 0);
    char* at = static_cast<char*>(mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0));
    std::vector<Chunk> chunks;
    for (char* end = at + status.st_size; at < end; at = chunks.back().end) {
        char* stop = std::find(std::min(at + (1 << 17), end - 1), end - 1, '\n');
        chunks.push_back({at, stop + 1});
    }
    return chunks;
}

template <class Job>
std::vector<typename Job::keyval> run_on(const char* path) {
    std::vector<Chunk> chunks = chunks_of(path);
    std::vector<typename Job::keyval> result;
    Job().run(chunks.data(), chunks.size(), result);
    std::sort(result.begin(), result.end(), [](auto& a, auto& b) { return a.key < b.key; });
    return result;
}

inline bool is_letter(char c) { return unsigned((c | 32) - 'a') < 26; }

// Calls `take` with each ASCII word.
template <class Take>
void for_each_word(const char* at, const char* end, Take take) {
    while ((at = std::find_if(at, end, [](char c) { return is_letter(c); })) < end) {
        const char* start = at;
        at = std::find_if(at, end, [](char c) { return !is_letter(c) && c != '\''; });
        take(std::string_view(start, at - start));
    }
}
