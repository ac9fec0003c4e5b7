package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MpiexecTest extends InWorkspace {
  @Test
  void eachRankHasItsOwnOutputAndEnvironment() throws Exception {
    here.program(
        "Say",
        "",
        """
        System.out.print("rank " + world.rank());
        mpi.compute(1e-6);
        System.out.println(" " + System.getenv("WORD") + " " + System.getenv("PLE_RANK_ON_NODE") + " " + args[0]);
        if (world.rank() == 1) System.err.println("富岳");
        """);
    here.script(
            """
            #PJM -L node=2 --mpi proc=4
            export WORD=exported
            mpiexec Say.java 'a  $b'
            mpiexec -n 2 -x WORD=given -stdout-proc logs/%j/out --stderr-proc err Say.java c
            mpirun -np 2 -std-proc both Say.java d
            """)
        .exits(0);
    assertThat(here.read("output.1/0/1/stdout.1.3")).isEqualTo("rank 3 exported 1 a  $b\n");
    assertThat(here.read("output.1/0/1/stderr.1.1")).isEqualTo("富岳\n");
    assertThat(here.directory.resolve("output.1/0/1/stderr.1.0")).doesNotExist();
    assertThat(here.directory.resolve("logs/1").toFile().list())
        .containsExactlyInAnyOrder("out.2.0", "out.2.1");
    assertThat(here.read("logs/1/out.2.0")).isEqualTo("rank 0 given 0 c\n");
    assertThat(here.read("err.2.1")).isEqualTo("富岳\n");
    assertThat(here.read("both.3.1")).isEqualTo("rank 1 exported 1 d\n富岳\n");
  }

  @Test
  void aRankSilencesOnlyItselfAndSeesTheUsersVariablesUnchanged() throws Exception {
    here.program(
        "Quiet",
        "",
        """
        if (world.rank() != 1) System.setOut(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
        mpi.compute(Math.random());
        java.util.stream.Stream.of("name", "call", "status").map(System::getenv).forEach(System.out::print);
        """);
    Workspace.Run run =
        here.script("#PJM -L node=2\nexport name=a call=b status=c; mpiexec Quiet.java").exits(0);
    assertThat(here.directory.resolve("output.1/0/1").toFile().list())
        .containsExactly("stdout.1.1");
    assertThat(here.read("output.1/0/1/stdout.1.1")).isEqualTo("abc");
    assertThat(run.text()).contains("completed", "Quiet draws random numbers with no seed");
  }

  @Test
  void mcaOnTheLineWinsOverTheEnvironment() throws Exception {
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=2
                export OMPI_MCA_common_tofu_medium_recv_buf_size=16384
                mpiexec "$PROGRAM" 10000 && echo eager
                mpiexec -mca common_tofu_medium_recv_buf_size 2048 "$PROGRAM" 10000
                """,
                "-x",
                "PROGRAM=" + Workspace.example("SendFirst.java"))
            .exits(1);
    assertThat(here.read("job.sh.1.out")).isEqualTo("eager\n");
    assertThat(run.field("status")).isEqualTo("deadlock");
  }

  @Test
  void aLaunchThatCannotStartSaysWhyAndReturnsToTheScript() throws Exception {
    here.write("Broken.java", "class Broken {\n  void main() { int x = \"\"; }\n}\n");
    Workspace.Run run =
        here.script(
                """
                #PJM -L node=2
                mpiexec -n 3 builtin:patterns halo 1 8; echo $?
                mpiexec ./a.out
                mpiexec Broken.java
                mpiexec java -cp . Missing
                mpiexec builtin:patterns halo 1 8 & mpiexec builtin:patterns halo 2 8; wait
                mpiexec builtin:patterns ring; echo $?
                """)
            .exits(1);
    assertThat(run.text())
        .contains(
            "PLE 0005",
            "'./a.out' is not on this host",
            "Broken.java:2: incompatible types",
            "class Missing is not on the class path",
            "PLE 0008",
            "usage: patterns");
    assertThat(here.read("job.sh.1.out")).isEqualTo("1\n2\n");
    assertThat(here.read("job.sh.1.err")).contains("PLE 0005");
  }

  @Test
  void compiledClassesRunAsTheirSourceDoes() throws Exception {
    here.fujizuka("javac", "-d", "classes", Workspace.example("Ring.java")).exits(0);
    here.environment.put("PROGRAM", Workspace.example("Ring.java"));
    Workspace.Run compiled =
        here.script("#PJM -L node=12\nmpiexec java -cp classes Ring\n").exits(0);
    assertThat(compiled.text()).contains("sum=66 ");
    assertThat(here.script("#PJM -L node=12 -X\nmpiexec \"$PROGRAM\"\n").exits(0).json())
        .isEqualTo(compiled.json());
  }

  @Test
  void whatRanksCannotShareIsNamed() throws Exception {
    here.program(
        "Shared",
        "static int counter;",
        "java.lang.invoke.MethodHandles.lookup().findStaticVarHandle(Shared.class, \"counter\","
            + " int.class);");
    here.program("Exits", "", "System.exit(0);");
    here.program(
        "Locks", "static synchronized void work(Mpi mpi) { mpi.compute(1); }", "work(mpi);");
    here.program(
        "Throws", "", "if (world.rank() == 1) throw new java.io.IOException(\"no mesh\");");
    Workspace.Run run =
        here.script(
                "#PJM -L node=2\n"
                    + "for p in Shared Exits Locks Throws; do mpiexec $p.java; done\n")
            .exits(1);
    assertThat(run.text())
        .contains(
            "Shared calls findStaticVarHandle",
            "Exits calls System.exit",
            "under a lock",
            "rank 1 failed at Throws.java:7",
            "no mesh");
  }
}
