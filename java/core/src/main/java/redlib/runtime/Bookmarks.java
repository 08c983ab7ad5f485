package redlib.runtime;

/**
 * The length of a few long texts and the place last visited in each, so that a loop over the indexes of one takes
 * linear time. They hold until the memory is next released.
 */
final class Bookmarks {
    private static final int CAPACITY = 8;

    private final long[] texts = new long[CAPACITY];
    private final int[] lengths = new int[CAPACITY];
    private final int[] indexes = new int[CAPACITY];
    private final int[] addresses = new int[CAPACITY];
    private int count;

    void clear() {
        count = 0;
    }

    int length(byte[] bytes, long text) {
        return lengths[open(bytes, text)];
    }

    /** The address of a character, as {@link Characters#move} gives it. A negative index counts from the end. */
    int address(byte[] bytes, long text, int index) {
        int mark = open(bytes, text);
        int wanted = index < 0 ? index + lengths[mark] : Math.min(index, lengths[mark]);
        if (wanted < 0) {
            return -1;
        }
        addresses[mark] = lengths[mark] == View.length(text) ? View.start(text) + wanted
            : Characters.move(bytes, text, addresses[mark], wanted - indexes[mark]);
        indexes[mark] = wanted;
        return addresses[mark];
    }

    int indexOf(byte[] bytes, long text, int address) {
        int mark = open(bytes, text);
        int from = addresses[mark];
        indexes[mark] += address < from ? -Characters.count(bytes, address, from)
            : Characters.count(bytes, from, address);
        addresses[mark] = address;
        return indexes[mark];
    }

    private int open(byte[] bytes, long text) {
        int shortest = 0;
        for (int mark = 0; mark < count; mark++) {
            if (texts[mark] == text) {
                return mark;
            }
            shortest = View.length(texts[mark]) < View.length(texts[shortest]) ? mark : shortest;
        }
        int mark = count < CAPACITY ? count++ : shortest;
        texts[mark] = text;
        lengths[mark] = Characters.count(bytes, View.start(text), View.end(text));
        indexes[mark] = 0;
        addresses[mark] = View.start(text);
        return mark;
    }
}
