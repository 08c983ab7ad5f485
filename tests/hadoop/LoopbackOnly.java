import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A Java agent under which a socket that asks for every interface gets loopback.
 *
 * <p>Hadoop's shuffle service and application masters have the wildcard address written into their code, and a cluster
 * for tests asks nobody for a password.
 */
public final class LoopbackOnly implements ClassFileTransformer {
    private static final String ADDRESS = "java/net/InetAddress";
    private static final String BIND = "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;L" + ADDRESS + ";I)V";
    private static final int ADDRESS_ARGUMENT = 2;

    private boolean patched;

    /** Stops the JVM from starting if this Java binds its sockets in some other way. */
    public static void premain(String options, Instrumentation jvm) throws Exception {
        Class<?> net = Class.forName("sun.nio.ch.Net");
        LoopbackOnly agent = new LoopbackOnly();
        jvm.addTransformer(agent, true);
        jvm.retransformClasses(net);
        jvm.removeTransformer(agent);
        if (!agent.patched) {
            throw new IllegalStateException("cannot keep sockets on loopback");
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        if (!"sun/nio/ch/Net".equals(name)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(code).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                MethodVisitor body = super.visitMethod(access, method, type, generic, thrown);
                if (method.equals("bind") && type.equals(BIND)) {
                    replaceWildcard(body);
                }
                return body;
            }
        }, 0);
        return writer.toByteArray();
    }

    /** Writes {@code if (address.isAnyLocalAddress()) address = InetAddress.getLoopbackAddress();}. */
    private void replaceWildcard(MethodVisitor body) {
        Label chosen = new Label();
        body.visitVarInsn(Opcodes.ALOAD, ADDRESS_ARGUMENT);
        body.visitMethodInsn(Opcodes.INVOKEVIRTUAL, ADDRESS, "isAnyLocalAddress", "()Z", false);
        body.visitJumpInsn(Opcodes.IFEQ, chosen);
        body.visitMethodInsn(Opcodes.INVOKESTATIC, ADDRESS, "getLoopbackAddress", "()L" + ADDRESS + ";", false);
        body.visitVarInsn(Opcodes.ASTORE, ADDRESS_ARGUMENT);
        body.visitLabel(chosen);
        body.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        patched = true;
    }
}
