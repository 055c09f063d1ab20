load("@mpi//:libraries.bzl", "MPI_LIBRARIES")
load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "heap_test",
    size = "small",
    srcs = ["heap_test.cpp"],
    deps = ["//sanitizer/heap"],
)

# The tables are compiled again with ThreadSanitizer, and so come before the plain libraries' own.
mpisan_test(
    name = "races_test",
    srcs = [
        "races_test.cpp",
        "//runtime/operations:table_sources",
        "//sanitizer/heap:table_sources",
        "//sanitizer/loans:table_sources",
    ],
    copts = ["-fsanitize=thread"],
    env = {"TSAN_OPTIONS": "halt_on_error=1"},
    linkopts = ["-fsanitize=thread"],
    deps = ["//runtime/operations:operations_" + MPI_LIBRARIES[0]],
)
