import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.text.PDFTextStripper;
import redlib.LongSum;
import redlib.MapUnion;
import redlib.Reducible;

/** Counts patterns in PDF files on a pool of threads, which share one {@link Reducible}. */
public final class PdfBoxSearch {
    private static final Logger PDFBOX_LOG = Logger.getLogger("org.apache");

    private final String[] patterns;
    private final Reducible<?, ? extends Map<?, Long>> counts = new Reducible<>(new MapUnion<>(new LongSum()));
    private final LongAdder reductionNanos = new LongAdder();

    public PdfBoxSearch(String[] patterns) {
        this.patterns = patterns.clone();
        PDFBOX_LOG.setLevel(Level.SEVERE);
    }

    /** Each pattern's total. A thread takes one whole file at a time. */
    public Map<?, Long> count(String[] paths, int threads) throws InterruptedException, ExecutionException {
        List<Callable<Void>> tasks = new ArrayList<>();
        for (String path : paths) {
            tasks.add(() -> search(path));
        }
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Void> task : pool.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            pool.shutdownNow();
        }
        long began = System.nanoTime();
        Map<?, Long> totals = counts.reduce();
        reductionNanos.add(System.nanoTime() - began);
        return totals;
    }

    /** The time that all threads together have spent in the {@link Reducible}. */
    public long reductionNanos() {
        return reductionNanos.sum();
    }

    private Void search(String path) throws IOException {
        StringWriter page = new StringWriter();
        try (PDDocument document = Loader.loadPDF(new File(path))) {
            PDFTextStripper stripper = new PDFTextStripper() {
                @Override
                protected void endPage(PDPage ended) {
                    countOnPage(page.toString());
                    page.getBuffer().setLength(0);
                }
            };
            stripper.setLineSeparator(" ");
            stripper.writeText(document, page);
        }
        return null;
    }

    private void countOnPage(String text) {
        for (String pattern : patterns) {
            long count = 0;
            for (int at = text.indexOf(pattern); at >= 0; at = text.indexOf(pattern, at + pattern.length())) {
                count++;
            }
            long began = System.nanoTime();
            counts.add(pattern, count);
            reductionNanos.add(System.nanoTime() - began);
        }
    }
}
