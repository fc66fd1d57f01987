target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @count(ptr addrspace(1) %0) !dbg !1 {
  %2 = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !5
  br label %3

3:
  %4 = phi i32 [ 0, %1 ], [ %5, %3 ]
  call void @llvm.amdgcn.s.barrier(), !dbg !7
  %5 = add i32 %4, 1, !dbg !8
    #dbg_value(i32 %5, !4, !DIExpression(), !8)
  %6 = icmp ult i32 %5, %2, !dbg !9
  br i1 %6, label %3, label %7, !dbg !9

7:
  store i32 %5, ptr addrspace(1) %0, !dbg !10
  ret void
}

!0 = !DIFile(filename: "count.hip", directory: ".")
!1 = distinct !DISubprogram(name: "count", scope: !0, file: !0, line: 1)
!2 = !DIFile(filename: "runtime.h", directory: ".")
!3 = distinct !DISubprogram(name: "thread_x", scope: !2, file: !2, line: 900)
!4 = !DILocalVariable(name: "count", scope: !1, file: !0, line: 2)
!5 = !DILocation(line: 901, column: 10, scope: !3, inlinedAt: !6)
!6 = distinct !DILocation(line: 6, column: 20, scope: !1)
!7 = !DILocation(line: 4, column: 5, scope: !1)
!8 = !DILocation(line: 5, column: 10, scope: !1)
!9 = !DILocation(line: 6, column: 18, scope: !1)
!10 = !DILocation(line: 7, column: 8, scope: !1)
