load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "runtime_test",
    timeout = "long",
    srcs = ["runtime_test.cpp"],
    data = glob(["programs/*"]) + ["unchecked_functions.txt"],
    deps = [
        "//integration/harness:job",
        "//sanitizer/base",
    ],
)
