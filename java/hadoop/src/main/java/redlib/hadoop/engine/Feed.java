package redlib.hadoop.engine;

import org.apache.hadoop.mapred.RecordReader;

/** A record reader that has one key, one value, and no file behind it. */
abstract class Feed<K, V> implements RecordReader<K, V> {
    private final K key;
    private final V value;

    Feed(K key, V value) {
        this.key = key;
        this.value = value;
    }

    @Override
    public K createKey() {
        return key;
    }

    @Override
    public V createValue() {
        return value;
    }

    @Override
    public long getPos() {
        return 0;
    }

    @Override
    public float getProgress() {
        return 0;
    }

    @Override
    public void close() {}
}
