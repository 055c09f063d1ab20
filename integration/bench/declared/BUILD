load("//tools/bazel:rules.bzl", "mpisan_binary")

# bazel run //integration/bench/declared
mpisan_binary(
    name = "declared",
    srcs = ["declared_bench.cpp"],
    copts = ["-g"],
    deps = [
        "//cli:process",
        "//sanitizer/declared",
    ],
)
