load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "cases_test",
    timeout = "eternal",
    srcs = ["cases_test.cpp"],
    data = glob(["cases/**"]) + ["//docs:kinds"],
    shard_count = 4,
    deps = [
        "//integration/harness:case",
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)
