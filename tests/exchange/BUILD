load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "exchange_test",
    size = "small",
    srcs = ["exchange_test.cpp"],
    deps = [
        "//sanitizer/exchange",
        "//tests/typemap:samples",
    ],
)
