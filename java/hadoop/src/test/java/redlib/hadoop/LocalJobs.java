package redlib.hadoop;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that run jobs on Hadoop's local runner. */
abstract class LocalJobs {
    @TempDir
    Path folder;

    Configuration conf() {
        Configuration conf = new Configuration();
        conf.set("hadoop.tmp.dir", folder.resolve("tmp").toString());
        conf.set("mapreduce.jobtracker.staging.root.dir", folder.resolve("staging").toString());
        conf.setInt("mapreduce.client.completion.pollinterval", 20);
        conf.setInt("mapreduce.task.io.sort.mb", 4);
        return conf;
    }

    /** A folder with a file, and so a map task, for each text. */
    String input(String... texts) throws IOException {
        Path input = Files.createTempDirectory(folder, "in");
        for (int i = 0; i < texts.length; i++) {
            Files.writeString(input.resolve(i + ".txt"), texts[i]);
        }
        return input.toString();
    }

    String output() throws IOException {
        return Files.createTempDirectory(folder, "out").resolve("parts").toString();
    }

    static Map<String, String> run(Job job) throws Exception {
        assertTrue(job.waitForCompletion(false));
        return read(job.getConfiguration());
    }

    /** The lines of a job's text output, by key. */
    static Map<String, String> read(Configuration conf) throws IOException {
        String output = conf.get("mapreduce.output.fileoutputformat.outputdir").replace("file:", "");
        Map<String, String> values = new HashMap<>();
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(Path.of(output), "part-*")) {
            for (Path part : parts) {
                for (String line : Files.readAllLines(part)) {
                    int tab = line.indexOf('\t');
                    assertNull(values.put(line.substring(0, Math.max(0, tab)), line.substring(tab + 1)));
                }
            }
        }
        return values;
    }
}
