load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "generated_test",
    size = "large",
    srcs = glob([
        "*.cpp",
        "*.h",
    ]),
    deps = [
        "//integration/harness:job",
        "//sanitizer/base",
        "//tools/libraries:fmt",
    ],
)
