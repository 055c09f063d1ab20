workspace(name = "mpisan")

# Bazel would download these; the stand-ins keep the build offline.
local_repository(
    name = "rules_cc",
    path = "tools/bazel/offline/rules_cc",
)

local_repository(
    name = "rules_java",
    path = "tools/bazel/offline/rules_java",
)

local_repository(
    name = "remote_coverage_tools",
    path = "tools/bazel/offline/coverage",
)

load("//tools/bazel:mpi_repository.bzl", "mpi_repository")

mpi_repository(name = "mpi")
