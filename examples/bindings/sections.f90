! Reductions of arrays and their sections, held against Fortran's own.
program sections
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use clfold
  implicit none
  type(clfold_engine) :: engine
  real(real64) :: u(0:41, 0:31), total, rows(20), spread
  integer(int64) :: place
  integer :: i, stat
  logical :: hot
  character(len=200) :: message

  u = reshape([(mod(7*i, 1009), i=1, size(u))], shape(u))

  call engine%open()
  call engine%reduce('sum', u(1:40, 1:30), total)  ! without the halo
  call engine%reduce('max', u(40:1:-2, :), rows, dims=[2])
  call engine%reduce('variance', u, spread, params=[clfold_param('correction', 1)])

  if (abs(total - sum(u(1:40, 1:30))) > 0) error stop 'sum'
  if (any(abs(rows - maxval(u(40:1:-2, :), dim=2)) > 0)) error stop 'max'
  if (abs(spread - sum((u - sum(u)/size(u))**2)/(size(u) - 1)) > 1e-6) error stop 'variance'

  call engine%reduce('dot', u(1:40, 3), total, y=u(2:41, 4), order='reproducible')
  if (abs(total - dot_product(u(1:40, 3), u(2:41, 4))) > 0) error stop 'dot'
  call engine%reduce('argmax', u, place)
  if (place + 1 /= maxloc(pack(u, .true.), dim=1)) error stop 'argmax'
  call engine%reduce('any', u > 1000, hot)
  if (.not. hot) error stop 'any'
  call engine%reduce('sum', u(1:0, :), total)
  if (abs(total) > 0) error stop 'empty'

  call engine%reduce('sum', u, rows, dims=[1], stat=stat, errmsg=message)
  if (stat == 0 .or. index(message, 'must be of shape [32]') == 0) error stop 'a wrong shape'
  call engine%reduce('sum', cmplx(rows, kind=real64), total, stat=stat, errmsg=message)
  if (stat == 0 .or. index(message, 'real64') == 0) error stop 'a wrong type'
  call engine%reduce('sum', u, hot, stat=stat)
  if (stat == 0) error stop 'a logical sum'
  call add_up()
  if (abs(total - sum(u)) > 0) error stop 'absent dims'
  call engine%wait(engine%own_stream())
  call engine%close()
  print '(a)', 'all agree'

contains

  subroutine add_up(dims)
    integer, intent(in), optional :: dims(:)

    call engine%reduce('sum', u, total, dims=dims)
  end subroutine

end program
