workspace(name = "mpisan")

# Bazel would download these; the stand-ins keep the build offline.
[
    local_repository(
        name = name,
        path = "tools/bazel/offline/" + name,
    )
    for name in [
        "bazel_skylib",
        "remote_coverage_tools",
        "rules_cc",
        "rules_java",
        "rules_python",
    ]
]

load("//tools/bazel:mpi_repository.bzl", "mpi_repository")

mpi_repository(name = "mpi")
