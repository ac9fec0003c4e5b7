package org.fujizuka.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * {@code llio_transfer}, {@code dir_transfer} and {@code sort_libp}, as their manuals have them.
 */
class TransferToolsTest extends InWorkspace {
  @Test
  void llioTransferGoesOnPastABadFileAndWaitsOnlyUnderSync() throws Exception {
    here.script(
            """
            #PJM -L elapse=10:00 --llio localtmp-size=40Gi,sharedtmp-size=40Gi
            truncate -s 3G a b c; : >empty; mkdir d; echo x >small; ln -s small link; echo x >/local/own
            llio_transfer a; echo "begun $? $SECONDS"
            sleep 30; since=$SECONDS
            /usr/bin/llio_transfer --sync b; echo "done $? $((SECONDS - since >= 3))"
            llio_transfer c absent empty d /local/own a link; echo "bad $?"
            rm small 2>/dev/null || echo followed
            llio_transfer --purge a b && llio_transfer c; echo "room $?"
            llio_transfer --purge a; echo "twice $?"
            llio_transfer --help; llio_transfer --snyc a; llio_transfer; echo $?; rm /local/own
            """)
        .exits(0);
    assertThat(here.read("job.sh.1.out"))
        .isEqualTo(
            """
            begun 0 0
            done 0 1
            bad 1
            followed
            room 0
            twice 1
            usage: llio_transfer [--sync | --purge] FILE...
            1
            """);
    assertThat(here.read("job.sh.1.err"))
        .containsSubsequence(
            "LLIO 2450 llio_transfer Not enough disk space. c has",
            "LLIO 6451 llio_transfer File does not exist(absent)",
            "LLIO 6453 llio_transfer File is not supported(empty) detail (file size is zero)",
            "(d) detail (not regular file)",
            "(/local/own) detail (file is not a global file)",
            "LLIO 6454 llio_transfer File has already been distributed(a)",
            "LLIO 6455 llio_transfer There is no file to be deleted(a)",
            "LLIO 2453 llio_transfer Unrecognized option(--snyc)",
            "LLIO 2454 llio_transfer Missing path operand");
  }

  @Test
  void aJobHasNoMoreCommonFilesThanTheSiteAllows() throws Exception {
    here.write("two.conf", "extends = fugaku\nstorage.limits.common-files = 2\n");
    here.script(
            """
            echo x | tee a b c >/dev/null
            llio_transfer a b c; echo "full $?"
            llio_transfer --purge a; llio_transfer c; echo "room $?"
            """,
            "--machine",
            "two.conf")
        .exits(0);
    assertThat(here.read("job.sh.1.out")).isEqualTo("full 1\nroom 0\n");
    assertThat(here.read("job.sh.1.err"))
        .containsOnlyOnce("a job can have 2 common files, and c would be one more");
  }

  @Test
  void aCopyGoesOnBehindTheScriptAndOutlastsAFullCache() throws Exception {
    here.program(
        "Read",
        "",
        """
        for (String name : args) {
          double start = mpi.wtime();
          try (OpenFile file = mpi.storage().open(name)) {
            for (int i = 0; i < 16; i++) file.read(Buffer.ofSize(16 << 20));
          }
          System.out.println(mpi.wtime() - start);
        }
        """);
    here.script(
            """
            #PJM -L elapse=10:00 --llio localtmp-size=87800Mi
            truncate -s 256M common other1 other2 other3 other4 other5 other6
            llio_transfer common
            mpiexec -std-proc took Read.java common other? common
            """)
        .exits(0);
    double[] seconds = here.read("took.1.0").lines().mapToDouble(Double::parseDouble).toArray();
    assertThat(seconds[0]).isLessThan(0.8 * seconds[1]);
    assertThat(seconds[7]).isLessThan(0.8 * seconds[1]);
  }

  @Test
  void theSitesToolsTransferDirectoriesAndSortTheLibraryPath() throws Exception {
    here.script(
            """
            tools=/home/system/tool; spack=/vol0004/apps/oss/x/lib
            mkdir -p log d/e $spack /vol0003/mine; : >d/empty
            for file in d/one d/e/two $spack/libx.so /vol0003/mine/liby.so; do echo x >$file; done
            common() { for file; do llio_transfer --purge $file 2>/dev/null && printf '%s ' ${file##*/}; done; echo; }
            $tools/dir_transfer -l log d/; cat log/llio_transfer.1.09000000.list; rm d/one 2>/dev/null
            $tools/dir_transfer -p d; echo $? llio_transfer.*; common d/one
            $tools/dir_transfer --purge d; echo $?
            export LD_LIBRARY_PATH=$spack:/opt/a:/2ndfs/b:/opt/a:/vol0003/mine:/lib64:/opt/c
            $tools/sort_libp
            $tools/sort_libp -s >/dev/null; common $spack/libx.so /vol0003/mine/liby.so; cat sort_libp.1/*
            $tools/sort_libp -a -l logs/ >/dev/null; common $spack/libx.so /vol0003/mine/liby.so; cat logs/*
            $tools/sort_libp -h
            """)
        .exits(0);
    assertThat(here.read("job.sh.1.out").lines().map(String::strip))
        .containsExactly(
            "d/e/two",
            "d/one",
            "0 llio_transfer.1.09000000.purge.list",
            "",
            "1",
            "/lib64:/opt/a:/opt/c:/vol0004/apps/oss/x/lib:/2ndfs/b:/vol0003/mine",
            "libx.so",
            "/vol0004/apps/oss/x/lib/libx.so",
            "liby.so",
            "/vol0003/mine/liby.so",
            "usage: sort_libp [-s] [-a] [-l LOGDIR]");
  }
}
