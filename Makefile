# Bazel does the building. `make install MPICC=/path/to/mpicc` builds for that MPI alone.
PREFIX ?= /usr/local
TREE := bazel-bin/packaging/tree
ifdef MPICC
export MPICC
endif

.PHONY: all demo test test-full lint install clean

all:
	@tools/prerequisites build
	bazel build --show_result=0 //packaging:tree

demo: all
	@tools/prerequisites demo
	@examples/demo $(TREE)/bin/mpisan

test:
	@tools/prerequisites build demo test
	@tools/test //...

# Every case on every library in every mode.
test-full:
	@tools/prerequisites build demo test
	@tools/test --test_env=CASE_MPI=all --test_env=CASE_MODES=all --test_timeout=14400 //...

lint:
	@tools/prerequisites build test lint
	@tools/lint

install: all
	@packaging/install $(TREE) "$(DESTDIR)$(PREFIX)"

clean:
	bazel clean
