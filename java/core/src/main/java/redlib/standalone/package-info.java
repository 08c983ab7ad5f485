/**
 * What the programs that {@code mapred-gen} writes need besides Hadoop. They run without Python, so a record that
 * compiled code hands back fails the job.
 */
package redlib.standalone;
