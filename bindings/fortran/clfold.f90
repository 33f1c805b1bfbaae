! Reductions of Fortran's own arrays and sections. docs/fortran.md describes the module.
module clfold
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private
  public :: clfold_engine, clfold_param

  ! The kernels of one device. Open one, keep it, and share it between threads.
  type :: clfold_engine
    ! The engine of the C API, for what this module does not cover.
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: open => open_engine
    procedure :: close => close_engine
    procedure :: reduce
    procedure :: own_stream
    procedure :: wait
  end type

  ! A parameter of an operator, as in clfold_param('correction', 1).
  type :: clfold_param
    character(len=63) :: name
    real(c_double) :: value
  end type

  type, bind(c) :: c_param
    type(c_ptr) :: name
    real(c_double) :: value
  end type

  ! The first fields of clfold_engine_options.
  type, bind(c) :: c_engine_options
    integer(c_size_t) :: struct_size
    type(c_ptr) :: device
  end type

  interface
    integer(c_int) function clfold_engine_create(options, engine) bind(c)
      import
      type(c_engine_options), intent(in) :: options
      type(c_ptr), intent(out) :: engine
    end function

    subroutine clfold_engine_destroy(engine) bind(c)
      import
      type(c_ptr), value :: engine
    end subroutine

    type(c_ptr) function clfold_engine_own_stream(engine) bind(c)
      import
      type(c_ptr), value :: engine
    end function

    integer(c_int) function clfold_engine_wait(engine, stream) bind(c)
      import
      type(c_ptr), value :: engine, stream
    end function

    type(c_ptr) function clfold_error_message() bind(c)
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function

    integer(c_int) function clfold_fortran_reduce(engine, alg, source, order, x, y, result, dims, &
                                                  skip_nan, params, param_count, stream, message) bind(c)
      import
      type(c_ptr), value :: engine
      character(kind=c_char), intent(in) :: alg(*), source(*), order(*)
      type(*), intent(in) :: x(..)
      type(*), intent(in), optional :: y(..)
      type(*), intent(inout) :: result(..)
      integer(c_int), intent(in), optional :: dims(:)
      integer(c_int), value :: skip_nan
      type(c_param), intent(in) :: params(*)
      integer(c_size_t), value :: param_count
      type(c_ptr), intent(in), optional :: stream
      type(c_ptr), intent(out) :: message
    end function
  end interface

contains

  ! `device` is such as 'gpu' or 'cuda:0'. An engine that is open is closed first.
  subroutine open_engine(self, device, stat, errmsg)
    class(clfold_engine), intent(inout) :: self
    character(len=*), intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(kind=c_char, len=:), allocatable, target :: name
    type(c_engine_options) :: options
    integer(c_int) :: status

    call self%close()
    name = for_c(device)
    options = c_engine_options(c_sizeof(options), c_loc(name))
    status = clfold_engine_create(options, self%handle)
    call report(status, clfold_error_message(), stat, errmsg)
  end subroutine

  subroutine close_engine(self)
    class(clfold_engine), intent(inout) :: self

    call clfold_engine_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! Folds `x`, and `y` too for an operator of two inputs, over `dims` or else over all dimensions.
  ! With a `stream` the arrays are in device memory, and the call does not wait.
  subroutine reduce(self, alg, x, result, dims, y, skip_nan, order, params, source, stream, stat, errmsg)
    class(clfold_engine), intent(in) :: self
    character(len=*), intent(in) :: alg
    type(*), intent(in) :: x(..)
    type(*), intent(inout) :: result(..)
    integer(c_int), intent(in), optional :: dims(:)
    type(*), intent(in), optional :: y(..)
    logical, intent(in), optional :: skip_nan
    character(len=*), intent(in), optional :: order, source
    type(clfold_param), intent(in), optional :: params(:)
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(kind=c_char, len=64), allocatable, target :: names(:)
    type(c_param), allocatable :: values(:)
    type(c_ptr) :: message
    integer(c_int) :: skips, status
    integer :: i, count

    count = 0
    if (present(params)) count = size(params)
    allocate (names(count), values(count))
    do i = 1, count
      names(i) = for_c(params(i)%name)
      values(i) = c_param(c_loc(names(i)), params(i)%value)
    end do
    skips = 0
    if (present(skip_nan)) skips = merge(1, 0, skip_nan)
    status = clfold_fortran_reduce(self%handle, for_c(alg), for_c(source), for_c(order), x, y, result, &
                                   dims, skips, values, size(values, kind=c_size_t), stream, message)
    call report(status, message, stat, errmsg)
  end subroutine

  type(c_ptr) function own_stream(self)
    class(clfold_engine), intent(in) :: self

    own_stream = clfold_engine_own_stream(self%handle)
  end function

  ! Waits for all that is enqueued on the stream.
  subroutine wait(self, stream, stat, errmsg)
    class(clfold_engine), intent(in) :: self
    type(c_ptr), intent(in) :: stream
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    integer(c_int) :: status

    status = clfold_engine_wait(self%handle, stream)
    call report(status, clfold_error_message(), stat, errmsg)
  end subroutine

  function for_c(text)
    character(len=*), intent(in), optional :: text
    character(kind=c_char, len=:), allocatable :: for_c

    for_c = c_null_char
    if (present(text)) for_c = trim(text)//c_null_char
  end function

  ! As with ALLOCATE, a failure ends the program unless the caller gave `stat`.
  subroutine report(status, message, stat, errmsg)
    integer(c_int), intent(in) :: status
    type(c_ptr), intent(in) :: message
    integer, intent(out), optional :: stat
    character(len=*), intent(inout), optional :: errmsg
    character(kind=c_char), pointer :: letters(:)

    if (present(stat)) stat = status
    if (status == 0) return
    call c_f_pointer(message, letters, [strlen(message)])
    if (present(errmsg)) errmsg = transfer(letters, repeat(' ', size(letters)))
    if (present(stat)) return
    write (error_unit, '(*(a))') 'clfold: ', letters
    error stop 1
  end subroutine

end module
