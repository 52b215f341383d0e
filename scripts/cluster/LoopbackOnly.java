import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;

/**
 * A Java agent that makes a socket meant for all interfaces listen on loopback instead. The trial cluster asks nobody
 * for a password, and Hadoop has no setting for the address of its shuffle handler or of a job's application master.
 */
public final class LoopbackOnly {
  private static final ClassDesc ADDRESS = ClassDesc.of("java.net.InetAddress");
  private static final String BIND = "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
  private static final int ADDRESS_ARGUMENT = 2;

  public static void premain(String options, Instrumentation instrumentation) throws Exception {
    Class<?> net = Class.forName("sun.nio.ch.Net");
    ClassModel original;
    try (var code = net.getResourceAsStream("Net.class")) {
      original = ClassFile.of().parse(code.readAllBytes());
    }
    if (original.methods().stream().noneMatch(LoopbackOnly::isBind)) {
      throw new IllegalStateException("This Java binds sockets in an unknown way. Use Java 25.");
    }
    var patch = ClassTransform.transformingMethodBodies(LoopbackOnly::isBind, new ReplaceWildcard());
    instrumentation.redefineClasses(new ClassDefinition(net, ClassFile.of().transformClass(original, patch)));
  }

  private static boolean isBind(MethodModel method) {
    return method.methodName().equalsString("bind") && method.methodType().equalsString(BIND);
  }

  /** Puts first: if (address.isAnyLocalAddress()) address = InetAddress.getLoopbackAddress(); */
  private static final class ReplaceWildcard implements CodeTransform {
    @Override
    public void atStart(CodeBuilder code) {
      code.aload(ADDRESS_ARGUMENT)
          .invokevirtual(ADDRESS, "isAnyLocalAddress", MethodTypeDesc.of(ConstantDescs.CD_boolean))
          .ifThen(then ->
              then.invokestatic(ADDRESS, "getLoopbackAddress", MethodTypeDesc.of(ADDRESS)).astore(ADDRESS_ARGUMENT));
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      code.with(element);
    }
  }
}
