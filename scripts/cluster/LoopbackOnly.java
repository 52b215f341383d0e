import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A Java agent that makes a socket meant for all interfaces listen on loopback instead. The trial cluster asks nobody
 * for a password, and Hadoop has no setting for the address of its shuffle handler or of a job's application master.
 */
public final class LoopbackOnly {
  private static final String ADDRESS = "java/net/InetAddress";
  private static final String BIND = "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
  private static final int ADDRESS_ARGUMENT = 2;
  private static boolean patched;

  public static void premain(String options, Instrumentation instrumentation) throws Exception {
    Class<?> net = Class.forName("sun.nio.ch.Net");
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    try (InputStream code = net.getResourceAsStream("Net.class")) {
      new ClassReader(code).accept(new ClassVisitor(Opcodes.ASM9, writer) {
        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
          MethodVisitor method = super.visitMethod(access, name, type, signature, thrown);
          // Wrapping makes the writer take the method apart; it copies the others as they are.
          return name.equals("bind") && type.equals(BIND) ? new ReplaceWildcard(method) : method;
        }
      }, 0);
    }
    if (!patched) throw new IllegalStateException("This Java binds sockets in an unknown way. Use Java 17 or 21.");
    instrumentation.redefineClasses(new ClassDefinition(net, writer.toByteArray()));
  }

  /** Puts first: if (address.isAnyLocalAddress()) address = InetAddress.getLoopbackAddress(); */
  private static final class ReplaceWildcard extends MethodVisitor {
    ReplaceWildcard(MethodVisitor method) {
      super(Opcodes.ASM9, method);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      Label specific = new Label();
      visitVarInsn(Opcodes.ALOAD, ADDRESS_ARGUMENT);
      visitMethodInsn(Opcodes.INVOKEVIRTUAL, ADDRESS, "isAnyLocalAddress", "()Z", false);
      visitJumpInsn(Opcodes.IFEQ, specific);
      visitMethodInsn(Opcodes.INVOKESTATIC, ADDRESS, "getLoopbackAddress", "()L" + ADDRESS + ";", false);
      visitVarInsn(Opcodes.ASTORE, ADDRESS_ARGUMENT);
      visitLabel(specific);
      patched = true;
    }
  }
}
