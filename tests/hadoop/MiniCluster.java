import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Runs HDFS and YARN on loopback until its input ends, and writes a client's configuration into a folder.
 *
 * <p>The minicluster's own configuration gives containers the submitter's class path, which would hide a jar that was
 * never shipped. So clients get only the addresses, and containers only Hadoop's jars.
 */
public final class MiniCluster {
    private static final List<String> ADDRESSES = List.of("fs.defaultFS", YarnConfiguration.RM_ADDRESS,
        YarnConfiguration.RM_SCHEDULER_ADDRESS, YarnConfiguration.RM_WEBAPP_ADDRESS);

    private MiniCluster() {}

    /** Takes the folder, the class path of containers, and an option for their JVMs. */
    public static void main(String[] arguments) throws Exception {
        PrintStream answer = System.out;
        System.setOut(System.err); // The daemons log there, and would stall once the pipe was full.
        try {
            Configuration client = clientConf(start(new File("dfs")), arguments[1], arguments[2]);
            try (OutputStream out = Files.newOutputStream(Path.of(arguments[0], "core-site.xml"))) {
                client.writeXml(out);
            }
            // Their defaults are loaded after core-site.xml, and would undo it.
            for (String name : List.of("mapred-site.xml", "yarn-site.xml", "hdfs-site.xml")) {
                Files.copy(Path.of(arguments[0], "core-site.xml"), Path.of(arguments[0], name));
            }
            answer.println("ready");
            System.in.readAllBytes();
        } catch (Exception | LinkageError e) {
            e.printStackTrace();
        } finally {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            Runtime.getRuntime().halt(0);
        }
    }

    private static Configuration start(File data) throws Exception {
        Configuration conf = new YarnConfiguration();
        conf.set("hadoop.tmp.dir", new File("tmp").getAbsolutePath());
        MiniDFSCluster dfs = new MiniDFSCluster.Builder(conf, data.getAbsoluteFile()).numDataNodes(1).build();
        conf.set("fs.defaultFS", dfs.getURI().toString());
        conf.set(YarnConfiguration.RM_HOSTNAME, "localhost");
        conf.set(YarnConfiguration.RM_BIND_HOST, "127.0.0.1");
        conf.set(YarnConfiguration.NM_BIND_HOST, "127.0.0.1");
        conf.set(YarnConfiguration.NM_AUX_SERVICES, "mapreduce_shuffle");
        conf.set("yarn.nodemanager.aux-services.mapreduce_shuffle.class", "org.apache.hadoop.mapred.ShuffleHandler");
        conf.setInt("mapreduce.shuffle.port", 0);
        conf.setFloat(YarnConfiguration.NM_MAX_PER_DISK_UTILIZATION_PERCENTAGE, 100);
        conf.setInt(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, 4096);
        conf.setInt(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 100);
        conf.setFloat("yarn.scheduler.capacity.maximum-am-resource-percent", 1);
        conf.set("yarn.scheduler.capacity.root.queues", "default,reports");
        conf.setFloat("yarn.scheduler.capacity.root.default.capacity", 50);
        conf.setFloat("yarn.scheduler.capacity.root.reports.capacity", 50);
        conf.setFloat("yarn.scheduler.capacity.root.default.user-limit-factor", 2);
        conf.setFloat("yarn.scheduler.capacity.root.reports.user-limit-factor", 2);
        MiniYARNCluster yarn = new MiniYARNCluster("redlib", 1, 1, 1);
        yarn.init(conf);
        yarn.start();
        return yarn.getConfig();
    }

    private static Configuration clientConf(Configuration cluster, String classPath, String option) {
        Configuration client = new Configuration(false);
        ADDRESSES.forEach(name -> client.set(name, cluster.get(name)));
        client.set("mapreduce.framework.name", "yarn");
        client.set("mapreduce.application.classpath", classPath);
        client.set("yarn.application.classpath", classPath);
        // There is no history server, and the default address of one is not on loopback.
        client.set("mapreduce.jobhistory.address", "");
        client.set("mapreduce.jobhistory.webapp.address", "localhost:0");
        client.setInt("dfs.replication", 1);
        client.setInt("mapreduce.client.submit.file.replication", 1);
        client.setInt("yarn.app.mapreduce.am.resource.mb", 1024);
        client.setInt("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 100);
        String quick = "-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC " + option;
        for (String name : List.of("yarn.app.mapreduce.am.command-opts", "mapreduce.map.java.opts",
                "mapreduce.reduce.java.opts")) {
            client.set(name, quick);
        }
        return client;
    }
}
